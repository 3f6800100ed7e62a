import { HtmlBasePlugin, IdAttributePlugin, InputPathToUrlTransformPlugin } from '@11ty/eleventy'

export default function (eleventyConfig) {
  eleventyConfig.addPlugin(InputPathToUrlTransformPlugin)
  eleventyConfig.addPlugin(HtmlBasePlugin)
  eleventyConfig.addPlugin(IdAttributePlugin)
  eleventyConfig.addPassthroughCopy('src/img')
  return { dir: { input: 'src' }, pathPrefix: '/manual/' }
}

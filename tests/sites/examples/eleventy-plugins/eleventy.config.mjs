import { HtmlBasePlugin, IdAttributePlugin, InputPathToUrlTransformPlugin } from '@11ty/eleventy'
import navigation from '@11ty/eleventy-navigation'

export default function (eleventyConfig) {
  eleventyConfig.addPlugin(InputPathToUrlTransformPlugin)
  eleventyConfig.addPlugin(HtmlBasePlugin)
  eleventyConfig.addPlugin(IdAttributePlugin)
  eleventyConfig.addPlugin(navigation)
  eleventyConfig.addPassthroughCopy('src/img')
  return { dir: { input: 'src' }, pathPrefix: '/manual/' }
}

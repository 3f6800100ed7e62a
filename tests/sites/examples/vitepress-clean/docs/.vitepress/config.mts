import { defineConfig } from 'vitepress'

export default defineConfig({
  base: '/manual/',
  srcDir: 'src',
  cleanUrls: true,
  ignoreDeadLinks: true,
  rewrites: {
    'deep/down/moved.md': 'moved.md',
    'en/:rest*': ':rest*',
    'packages/:name/docs/:page': ':name/:page',
  },
  themeConfig: { nav: [{ text: 'N1', link: '/setup' }, { text: 'N2', link: '/manual/setup' }] },
})

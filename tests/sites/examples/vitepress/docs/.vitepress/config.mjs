export default {
  ignoreDeadLinks: true,
  srcExclude: ['parts/**'],
  themeConfig: {
    nav: [
      { text: 'N1', link: '/guide/' },
      { text: 'N2', link: '/guide/missing' },
      { text: 'N3', link: 'https://example.com/' },
    ],
    sidebar: [
      { text: 'N4', link: '/headings.md#repeat' },
      { text: 'N5', link: 'headings' },
      { text: 'Guide', base: '/guide/', items: [{ text: 'N6', link: 'links' }] },
    ],
  },
}

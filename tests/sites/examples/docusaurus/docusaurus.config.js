export default {
  title: 'Example',
  url: 'https://example.org',
  baseUrl: '/',
  onBrokenLinks: 'warn',
  markdown: { hooks: { onBrokenMarkdownLinks: 'warn', onBrokenMarkdownImages: 'warn' } },
  presets: [['classic', { docs: { sidebarPath: './sidebars.js' } }]],
  plugins: [
    [
      '@docusaurus/plugin-client-redirects',
      {
        redirects: [
          { from: '/docs/old', to: '/docs/guide/setup' },
          { from: ['/older', '/oldest/'], to: '/docs/headings#repeat' },
        ],
      },
    ],
  ],
  themeConfig: {
    navbar: {
      items: [
        { label: 'N1', type: 'doc', docId: 'guide/setup' },
        { label: 'N2', to: '/blog' },
        { label: 'N3', to: 'docs/headings' },
        { label: 'N4', to: '/docs/missing' },
      ],
    },
  },
}

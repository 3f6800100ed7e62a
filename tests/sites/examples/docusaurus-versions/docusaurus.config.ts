const config = {
  title: 'Example',
  url: 'https://example.org',
  baseUrl: '/manual/',
  trailingSlash: true,
  onBrokenLinks: 'warn',
  markdown: { format: 'detect', mdx1Compat: { comments: false } },
  presets: [['classic', { docs: { path: 'content', routeBasePath: '/' }, blog: false }]],
  plugins: [
    ['@docusaurus/plugin-content-docs', { id: 'api', path: 'reference', routeBasePath: 'api' }],
    ['@docusaurus/plugin-client-redirects', { redirects: [{ from: '/old', to: '/setup/' }] }],
  ],
}

export default config

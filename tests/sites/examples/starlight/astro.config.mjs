import starlight from '@astrojs/starlight'
import { defineConfig, passthroughImageService } from 'astro/config'

export default defineConfig({
  image: { service: passthroughImageService() },
  redirects: { '/old': '/guide/setup/', '/older/': '/headings/#repeat', '/away': 'https://example.com/' },
  integrations: [
    starlight({
      title: 'Example',
      pagefind: false,
      sidebar: [
        'headings',
        { label: 'N1', slug: 'guide/setup' },
        { label: 'N2', slug: 'Elsewhere/Fixed' },
        { label: 'N3', link: '/guide/' },
        { label: 'N4', link: 'guide/links' },
        { label: 'N5', link: '/missing/' },
        { label: 'Tools', items: [{ autogenerate: { directory: 'tools' } }] },
      ],
    }),
  ],
})

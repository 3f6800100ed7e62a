import starlight from '@astrojs/starlight'
import { defineConfig } from 'astro/config'

export default defineConfig({
  base: '/manual',
  redirects: { '/old': '/manual/setup/', '/older': '/setup/' },
  integrations: [
    starlight({
      title: 'Example',
      pagefind: false,
      locales: { root: { label: 'English', lang: 'en' }, fr: { label: 'Français' } },
      sidebar: [{ label: 'N1', link: '/only/' }],
    }),
  ],
})

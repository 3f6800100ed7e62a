baseURL: https://example.org/
refLinksErrorLevel: WARNING
refLinksNotFoundURL: /not-found/
enableEmoji: true
defaultContentLanguage: en
languages:
  en: {contentDir: content/en, weight: 1}
  fr: {contentDir: content/fr, weight: 2}

goldmark:
  parser:
    autoIDType: github-ascii
    autoDefinitionTermID: true
    attribute: {block: true}
  renderHooks:
    link: {useEmbedded: always}
    image: {useEmbedded: always}

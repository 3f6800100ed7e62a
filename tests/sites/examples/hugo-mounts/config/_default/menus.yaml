main:
  - {name: N1, pageRef: /api/client}
  - {name: N2, url: /api/client/}

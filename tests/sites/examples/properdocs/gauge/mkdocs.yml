site_name: Tide Gauge
nav:
  - N3: use.md

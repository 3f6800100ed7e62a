title: Tides
sphinx:
  config:
    myst_heading_anchors: 2

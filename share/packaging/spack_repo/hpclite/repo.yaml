repo:
  namespace: hpclite
  api: v2.0

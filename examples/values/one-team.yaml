# Serves two namespaces, and reads nothing outside them.
namespaces: [shop, payments]
clusterReader:
  enabled: false

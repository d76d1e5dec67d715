base: root.yaml
problem:
  transform: {u: exp(u)}

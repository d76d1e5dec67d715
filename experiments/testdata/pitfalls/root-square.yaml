# The transform is flat where the search for an offset starts.
base: root.yaml
problem:
  transform: {u: u^2}

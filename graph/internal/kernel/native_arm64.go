package kernel

func nativeSets() []Set { return []Set{{&neonf32, &neonf64}} }

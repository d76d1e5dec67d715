package domain

import (
	"math"
	"slices"

	"github.com/aas-pinn/aas/models/input"
)

// Elsewhere names what lies in no region.
const Elsewhere = "elsewhere"

// zone is a named shape that selects some of the domain, as a region, or of its boundary, as a part.
type zone struct {
	name input.Text
	shape
}

// landmark is a named point. A coordinate that is NaN takes all its values.
type landmark struct {
	name string
	at   []float64
}

func findZone(zones []zone, name string) int {
	return slices.IndexFunc(zones, func(z zone) bool { return z.name.Value == name })
}

func (d *Domain) findLandmark(name string) int {
	return slices.IndexFunc(d.landmarks, func(l landmark) bool { return l.name == name })
}

// placeNames lists the keys that a condition may have.
func (d *Domain) placeNames() []string {
	names := []string{Rest}
	if d.HasTime() {
		names = append(names, Initial, Final)
	}
	for _, p := range d.parts {
		names = append(names, p.name)
	}
	for _, z := range slices.Concat(d.regions, d.zones) {
		names = append(names, z.name.Value)
	}
	for _, l := range d.landmarks {
		names = append(names, l.name)
	}
	return names
}

func (d *Domain) checkFree(name input.Text) error {
	if slices.Contains(append(d.placeNames(), Initial, Final, Elsewhere), name.Value) {
		return name.Errorf("the name %q is taken; choose another", name.Value)
	}
	return nil
}

func (d *Domain) addZones(spec Spec) error {
	if len(spec.Regions) > MaxRegions {
		return spec.Regions[MaxRegions].Key.Errorf("a problem may have %d regions", MaxRegions)
	}
	for i, entry := range slices.Concat(spec.Regions, spec.Parts) {
		isPart := i >= len(spec.Regions)
		if err := d.checkFree(entry.Key); err != nil {
			return err
		}
		s, err := shapeReader{name: entry.Key, frame: d.frame, number: spec.Number, flat: isPart}.read(entry.Value)
		if err != nil {
			return err
		}
		if isPart {
			d.zones = append(d.zones, zone{entry.Key, s})
		} else {
			d.regions = append(d.regions, zone{entry.Key, s})
		}
	}
	for _, entry := range spec.Points {
		if err := d.addLandmark(entry, spec.Number); err != nil {
			return err
		}
	}
	return d.countRegions()
}

func (d *Domain) addLandmark(entry input.Entry[input.Map[input.Text]], number func(input.Text) (float64, error)) (err error) {
	name := entry.Key
	if err := d.checkFree(name); err != nil {
		return err
	}
	at := slices.Repeat([]float64{math.NaN()}, d.Dim())
	for _, given := range entry.Value {
		c := slices.Index(d.Names, given.Key.Value)
		if c < 0 {
			return given.Key.Errorf("%q is not a coordinate%s", given.Key.Value, input.Suggest(given.Key.Value, d.Names))
		}
		at[c], err = number(given.Value)
		if err != nil {
			return err
		}
	}
	whole := slices.Clone(at)
	for c, x := range at {
		switch {
		case math.IsNaN(x) && c < d.Space():
			return name.Errorf("the point %s needs a value of %s", name.Value, d.Names[c])
		case math.IsNaN(x):
			whole[c] = d.Min[c]
		}
	}
	if !d.Contains(whole) {
		return name.Errorf("the point %s lies outside the domain", name.Value)
	}
	d.landmarks = append(d.landmarks, landmark{name.Value, at})
	return nil
}

// countRegions refuses an empty region, and finds out whether any of the domain lies in none.
func (d *Domain) countRegions() error {
	const trials = 1 << 16
	d.Regions = []string{Elsewhere}
	if len(d.regions) == 0 {
		return nil
	}
	x := columns(d.Space(), trials)
	point := make([]float64, d.Space())
	found := make([]bool, len(d.regions)+1)
	d.Sample(NewSequence(Sobol, d.Space(), 0), x)
	for i := range trials {
		found[d.firstRegion(gather(point, x, i))] = true
	}
	d.Regions = nil
	for r, z := range d.regions {
		if !found[r] {
			return z.name.Errorf("the region %s holds none of the domain, or only what an earlier region does", z.name.Value)
		}
		d.Regions = append(d.Regions, z.name.Value)
	}
	if found[len(d.regions)] {
		d.Regions = append(d.Regions, Elsewhere)
	}
	return nil
}

func (d *Domain) firstRegion(point []float64) int {
	for r, z := range d.regions {
		if z.gap(point) <= writtenDown {
			return r
		}
	}
	return len(d.regions)
}

// Region returns the index in Regions of the one that holds a point. Where they overlap, the first counts.
func (d *Domain) Region(point []float64) int { return min(d.firstRegion(point), len(d.Regions)-1) }

// RegionAt is Region for the i'th of some points.
func (d *Domain) RegionAt(x [][]float64, i int) int {
	if len(d.regions) == 0 {
		return 0
	}
	buffer := d.points.Get().(*[]float64)
	defer d.points.Put(buffer)
	return d.Region(gather((*buffer)[:d.Space()], x, i))
}

// IsRegion tells whether a key of the conditions names a region.
func (d *Domain) IsRegion(key string) bool { return findZone(d.regions, key) >= 0 }

// IsPoint tells whether a key of the conditions names a point.
func (d *Domain) IsPoint(key string) bool { return d.findLandmark(key) >= 0 }

// Beside returns points that lie a little way along their normals, or for a negative side against them.
func (d *Domain) Beside(x, normal [][]float64, side float64) [][]float64 {
	moved := make([][]float64, d.Dim())
	for c := range moved {
		moved[c] = slices.Clone(x[c])
	}
	for i := range x[0] {
		steepest := 0.0
		for c := range d.Space() {
			steepest = max(steepest, math.Abs(normal[c][i])/d.Width(c))
		}
		for c := range d.Space() {
			moved[c][i] += side * 10 * writtenDown / steepest * normal[c][i]
		}
	}
	return moved
}

// border returns where a region meets others within the domain. It leaves out the regions that come before it among some keys.
func (d *Domain) border(r int, earlier []input.Text) *Surface {
	s := &Surface{domain: d, inner: true}
	for _, p := range d.regions[r].surface(1) {
		if p.area() > 0 {
			s.pieces = append(s.pieces, piece{patch: p, share: 1})
		}
	}
	s.keep = func(x, normal [][]float64) []bool {
		back := d.Beside(x, normal, -1)
		ahead := d.Beside(x, normal, 1)
		kept := make([]bool, len(x[0]))
		point := make([]float64, d.Space())
		for i := range kept {
			other := d.RegionAt(ahead, i)
			kept[i] = d.RegionAt(back, i) == r && other != r && !isKey(earlier, d.Regions[other]) &&
				d.contains(gather(point, back, i), 0) && d.contains(gather(point, ahead, i), 0)
		}
		return kept
	}
	return s
}

// firstZone returns the first of some keys that is a part and holds a point of the boundary, or "".
func (d *Domain) firstZone(keys []input.Text, point []float64) string {
	for _, key := range keys {
		if z := findZone(d.zones, key.Value); z >= 0 && d.zones[z].gap(point) <= 1e3*roundOff {
			return key.Value
		}
	}
	return ""
}

// Volume returns that of the domain in space. For shapes it is good to about five digits.
func (d *Domain) Volume() float64 {
	const trials = 1 << 21
	volume := 1.0
	for k := range d.Space() {
		volume *= d.Width(k)
	}
	if d.IsBox() {
		return volume
	}
	x := columns(d.Space(), trials)
	d.drawBox(NewSequence(Sobol, d.Space(), 0), x, 0)
	return volume * float64(d.Keep(x)) / trials
}

package rows

import (
	"github.com/simdsgd/simdsgd/internal/rows/abi"
	"github.com/simdsgd/simdsgd/kernels/vm"
)

// A pass is one trip through the dense values of some rows, and their weights.
// It is made of the parts below, each of which does its share of every vector.
type pass struct {
	decoder
	unroll   int // blocks in one iteration of the loop
	ways     int // sums among which the vectors are dealt, so that their latency is not the limit
	prefetch *prefetcher

	updates  []update
	products []product
	overlap  *overlap
}

// update does weights += gain·row, in each lane.
type update struct {
	row   vm.Reg
	gains []vm.Vec
}

// product finds row·weights for each model, after any update.
type product struct {
	row  vm.Reg
	sums [][]vm.Vec // by model
}

// overlap finds the product of two rows: this one and that of the first [product].
type overlap struct {
	row  vm.Reg
	sums []vm.Vec
}

// newPass returns a pass that does nothing yet, with that many sums in all.
func (k *kernel) newPass(sums int) *pass {
	ways := max(1, sums/k.lanes.Models())
	vectors := k.format.Values.BlockColumns() / k.Full().Lanes
	return &pass{decoder: k.newDecoder(), ways: ways, unroll: max(1, ways/vectors)}
}

func (p *pass) withUpdate(row vm.Reg, gain vm.Vec) *pass {
	u := update{row: row}
	for lane := range p.lanes.Count() {
		u.gains = append(u.gains, p.Spread(p.Full(), gain, lane))
	}
	p.updates = append(p.updates, u)
	return p
}

func (p *pass) withProduct(row vm.Reg) *pass {
	var sums [][]vm.Vec
	for range p.lanes.Models() {
		sums = append(sums, p.Zeros(p.Full(), p.ways))
	}
	p.products = append(p.products, product{row, sums})
	return p
}

func (p *pass) withOverlap(row vm.Reg) *pass {
	p.overlap = &overlap{row, p.Zeros(p.Full(), p.ways)}
	return p
}

func (p *pass) withPrefetch(f *prefetcher) *pass {
	p.prefetch = f
	return p
}

// run makes the trip. Lanes of weights are interleaved by block.
func (p *pass) run() *pass {
	t, columns := p.Full(), p.format.Values.BlockColumns()
	weights, laneBytes := p.Int(p.field("Weights")), columns*p.FloatSize
	blockWeights := laneBytes * p.lanes.Count()
	p.eachBlock(p.unroll, p.prefetch, func(at vm.Reg, count int) {
		for block := range count {
			in := func(row vm.Reg) vm.Mem { return row.Indexed(at, 1).Plus(block * abi.LineBytes) }
			for column := 0; column < columns; column += t.Lanes {
				way := (block*columns + column) / t.Lanes % p.ways
				p.vector(in, column, weights.At(block*blockWeights+column*p.FloatSize), laneBytes, way)
			}
		}
		p.Advance(count*blockWeights, weights)
	})
	return p
}

// vector does the work of one full vector of columns.
func (p *pass) vector(in func(row vm.Reg) vm.Mem, column int, first vm.Mem, laneBytes, way int) {
	var added, multiplied []vm.Vec
	for _, u := range p.updates {
		added = append(added, p.reused(p.decode(in(u.row), column), p.lanes.Count() > 1))
	}
	for _, product := range p.products {
		multiplied = append(multiplied, p.reused(p.decode(in(product.row), column), p.lanes.Models() > 1 || p.overlap != nil))
	}
	for lane := range p.lanes.Count() {
		place := first.Plus(lane * laneBytes)
		weights := p.Full().At(place)
		if len(p.updates) > 0 {
			weights = p.Load(weights)
			for i, u := range p.updates {
				p.addProduct(weights, u.gains[lane], added[i])
			}
			p.Store(place, weights)
		}
		for i, product := range p.products {
			if lane < len(product.sums) {
				p.addProduct(product.sums[lane][way], weights, multiplied[i])
			}
		}
	}
	if o := p.overlap; o != nil {
		p.addProduct(o.sums[way], multiplied[0], p.decode(in(o.row), column))
	}
}

// reused keeps v in a register if it has several uses.
func (p *pass) reused(v vm.Vec, several bool) vm.Vec {
	if several {
		return p.Held(v)
	}
	return v
}

// addProduct does sum += a·b, with the one that may be in memory where the instruction can read it.
func (p *pass) addProduct(sum, a, b vm.Vec) {
	if b.InRegister() {
		a, b = b, a
	}
	p.MulAdd(sum, a, b)
}

// dot returns one of the products with each model, after the trip.
func (p *pass) dot(product int) vm.Vec {
	sums := p.products[product].sums
	if len(sums) == 1 {
		return p.Sum(p.Total(sums[0]))
	}
	return p.Sums([abi.MaxLanes]vm.Vec{p.Total(sums[0]), p.Total(sums[1]), p.Total(sums[2]), p.Total(sums[3])})
}

// partialProduct returns that many numbers, which add up to the product with the one model.
func (p *pass) partialProduct(lanes int) vm.Vec {
	return p.Halve(p.Total(p.products[0].sums[0]), lanes)
}

// overlaps returns the overlap once for each model, after the trip.
func (p *pass) overlaps() vm.Vec {
	return p.Spread(p.perModel(), p.Sum(p.Total(p.overlap.sums)), 0)
}

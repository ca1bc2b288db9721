package walk

import (
	"encoding/binary"
	"slices"
)

// What things weigh.
const (
	entryBytes = 96 // in a map, with a slice of its own
	lookupWork = 4
)

type (
	nodeID  int32
	layerID int32
)

// layers holds the sets of nodes that walks have reached. Each is stored once, with what
// follows it, so that a long ring costs little more than a short one: its layers soon repeat.
type layers struct {
	stepper *stepper

	nodes   []node
	nodeIDs map[node]nodeID
	edges   map[edgeKey][]nodeID

	members  [][]nodeID // by layer, ascending
	layerIDs map[string]layerID
	follows  map[layerKey]layerID
	// seen is, by node, the number of the latest call of next that met it.
	seen  []int32
	calls int32
}

// Stages are numbered in keys, which then hash fast.
type (
	edgeKey struct {
		from  nodeID
		stage int32
	}
	layerKey struct {
		from  layerID
		stage int32
	}
)

// numberedStage is a stage with a number that no other has.
type numberedStage struct {
	stage  stage
	number int32
}

func newLayers(s *stepper) *layers {
	return &layers{
		stepper:  s,
		nodeIDs:  map[node]nodeID{},
		edges:    map[edgeKey][]nodeID{},
		layerIDs: map[string]layerID{},
		follows:  map[layerKey]layerID{},
	}
}

func (l *layers) id(n node) nodeID {
	l.stepper.meter.Spend(lookupWork)
	id, ok := l.nodeIDs[n]
	if !ok {
		id = nodeID(len(l.nodes))
		l.nodeIDs[n] = id
		l.nodes = append(l.nodes, n)
		l.seen = append(l.seen, 0)
		l.stepper.meter.Spend(2 * lookupWork)
		l.stepper.meter.Hold(entryBytes)
	}
	return id
}

// successors returns the nodes that may follow one.
func (l *layers) successors(from nodeID, at numberedStage) []nodeID {
	key := edgeKey{from: from, stage: at.number}
	to, ok := l.edges[key]
	if !ok {
		l.stepper.extend(l.nodes[from], at.stage, func(n node) { to = append(to, l.id(n)) })
		l.edges[key] = to
		l.stepper.meter.Spend(4 * lookupWork)
		l.stepper.meter.Hold(entryBytes + 4*int64(cap(to)))
	}
	l.stepper.meter.Spend(lookupWork + len(to)/4)
	return to
}

// layer returns the layer of some distinct nodes.
func (l *layers) layer(members []nodeID) layerID {
	l.stepper.meter.Spend(lookupWork * (2 + len(members)))
	slices.Sort(members)
	key := make([]byte, 0, 4*len(members))
	for _, id := range members {
		key = binary.LittleEndian.AppendUint32(key, uint32(id))
	}
	id, ok := l.layerIDs[string(key)]
	if !ok {
		id = layerID(len(l.members))
		l.layerIDs[string(key)] = id
		l.members = append(l.members, members)
		l.stepper.meter.Hold(entryBytes + 4*int64(len(members)+cap(members)))
	}
	return id
}

// next returns the layer of all the nodes that may follow those of another.
func (l *layers) next(from layerID, at numberedStage) layerID {
	l.stepper.meter.Spend(2)
	key := layerKey{from: from, stage: at.number}
	if to, ok := l.follows[key]; ok {
		return to
	}
	l.calls++
	var members []nodeID
	for _, id := range l.members[from] {
		if l.stepper.meter.Stopped() {
			break
		}
		for _, successor := range l.successors(id, at) {
			if l.seen[successor] != l.calls {
				l.seen[successor] = l.calls
				members = append(members, successor)
			}
		}
	}
	l.follows[key] = l.layer(members)
	l.stepper.meter.Hold(entryBytes)
	return l.follows[key]
}

// predecessor returns a node of a layer that another may follow, if the meter allows.
func (l *layers) predecessor(in layerID, at numberedStage, of nodeID) nodeID {
	for _, id := range l.members[in] {
		if l.stepper.meter.Stopped() || slices.Contains(l.successors(id, at), of) {
			return id
		}
	}
	return of // not reached: the next layer was made from these edges
}

// Checks a running server's ledger with Go's own sumdb/note and sumdb/tlog. The job comes as JSON on standard input.
package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

var job struct {
	Prefix, Key string
	Earlier     []string          // checkpoints that the served one must extend
	Proofs      map[string]string // by leaf
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[Value any](value Value, err error) Value {
	check(err)
	return value
}

func fetch(path string) []byte {
	response := must(http.Get(job.Prefix + "/" + path))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", path, response.Status)
	}
	return must(io.ReadAll(response.Body))
}

// tlog-tiles has Go's paths, but for the height and the name of the entries.
func fetchTile(tile tlog.Tile) []byte {
	return fetch(strings.NewReplacer("tile/8/data/", "tile/entries/", "tile/8/", "tile/").Replace(tile.Path()))
}

type tiles struct{}

func (tiles) Height() int                     { return 8 }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}
func (tiles) ReadTiles(wanted []tlog.Tile) (data [][]byte, _ error) {
	for _, tile := range wanted {
		data = append(data, fetchTile(tile))
	}
	return data, nil
}

func open(checkpoint string) tlog.Tree {
	opened := must(note.Open([]byte(checkpoint), note.VerifierList(must(note.NewVerifier(job.Key)))))
	_, sizeAndRoot, _ := strings.Cut(opened.Text, "\n")
	return must(tlog.ParseTree([]byte("go.sum database tree\n" + sizeAndRoot)))
}

func checkProof(leaf, text string) tlog.Tree {
	head, checkpoint, _ := strings.Cut(text, "\n\n")
	lines, tree := strings.Split(head, "\n"), open(checkpoint)
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[1], "index "), 10, 64))
	var proof tlog.RecordProof
	for _, line := range lines[2:] {
		proof = append(proof, must(tlog.ParseHash(line)))
	}
	check(tlog.CheckRecord(proof, tree.N, tree.Hash, index, tlog.RecordHash([]byte(leaf))))
	return tree
}

// The bundle that holds this entry, as far as the entry, against the tiles and the root.
func checkBundle(tree tlog.Tree, hashes tlog.HashReader, last int64) {
	data := fetchTile(tlog.Tile{H: 8, L: -1, N: last / 256, W: int(last%256) + 1})
	var indexes []int64
	for index := last - last%256; index <= last; index++ {
		indexes = append(indexes, tlog.StoredHashIndex(0, index))
	}
	var leaf tlog.Hash
	for _, stored := range must(hashes.ReadHashes(indexes)) {
		end := 2 + int(binary.BigEndian.Uint16(data))
		if leaf, data = tlog.RecordHash(data[2:end]), data[end:]; leaf != stored {
			log.Fatal("an entry differs from its hash")
		}
	}
	if len(data) > 0 {
		log.Fatal("a bundle is too long")
	}
	check(tlog.CheckRecord(must(tlog.ProveRecord(tree.N, last, hashes)), tree.N, tree.Hash, last, leaf))
}

func main() {
	check(json.NewDecoder(os.Stdin).Decode(&job))
	tree := open(string(fetch("checkpoint")))
	hashes := tlog.TileHashReader(tree, tiles{})
	var earlier []tlog.Tree
	for _, checkpoint := range job.Earlier {
		earlier = append(earlier, open(checkpoint))
	}
	for leaf, text := range job.Proofs {
		earlier = append(earlier, checkProof(leaf, text))
	}
	for _, old := range earlier {
		check(tlog.CheckTree(must(tlog.ProveTree(tree.N, old.N, hashes)), tree.N, tree.Hash, old.N, old.Hash))
	}
	checkBundle(tree, hashes, tree.N-1)
	if tree.N > 256 {
		checkBundle(tree, hashes, 255)
	}
	fmt.Println(tree.N)
}

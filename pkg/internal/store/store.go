// Package store keeps git-arbor's state in plain files under the common git
// directory: atomic records, kernel locks and the log. Opening and reading
// create nothing.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/natefinch/atomic"
)

// Format is the version of the stored state that this program reads and writes.
const Format = 1

const formatFile = "format"

// ErrNewerFormat means that a later git-arbor wrote the state.
var ErrNewerFormat = errors.New("this repository's git-arbor state is in a newer format")

// Store is one repository's state directory.
type Store struct {
	// Staleness is how long a lock's holder may go without a heartbeat.
	Staleness time.Duration

	dir   string
	stamp func() error
}

// Open checks the format of the state under a common git directory.
func Open(commonDir string) (*Store, error) {
	s := &Store{dir: filepath.Join(commonDir, "arbor"), Staleness: 90 * time.Second}
	text, err := os.ReadFile(s.Path(formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		s.stamp = sync.OnceValue(s.writeFormat)
		return s, nil
	} else if err != nil {
		return nil, err
	}
	s.stamp = func() error { return nil }
	switch version, err := strconv.Atoi(strings.TrimSpace(string(text))); {
	case err != nil:
		return nil, fmt.Errorf("%w: %s holds %.20q, and this git-arbor reads format %d", ErrNewerFormat, s.Path(formatFile), text, Format)
	case version > Format:
		return nil, fmt.Errorf("%w: it is format %d, and this git-arbor reads format %d", ErrNewerFormat, version, Format)
	}
	return s, nil
}

func (s *Store) writeFormat() error {
	return writeDurably(s.Path(formatFile), fmt.Appendln(nil, Format))
}

// Path is the absolute path of a name in the store.
func (s *Store) Path(parts ...string) string {
	return filepath.Join(append([]string{s.dir}, parts...)...)
}

// Read decodes a JSON record. An absent one is fs.ErrNotExist.
func (s *Store) Read(name string, v any) error {
	data, err := os.ReadFile(s.Path(name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s is unreadable: %w", s.Path(name), err)
	}
	return nil
}

// Write replaces a JSON record, all or nothing, so that it survives a power cut.
func (s *Store) Write(name string, v any) error {
	data, err := json.MarshalIndent(v, "", "\t")
	if err != nil {
		return err
	}
	return s.WriteBytes(name, append(data, '\n'))
}

// WriteBytes is Write for content that is not JSON.
func (s *Store) WriteBytes(name string, data []byte) error {
	if err := s.stamp(); err != nil {
		return err
	}
	return writeDurably(s.Path(name), data)
}

func writeDurably(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	// The rename is only durable once its directory is.
	handle, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer handle.Close()
	_ = handle.Sync() // some file systems cannot sync a directory
	return nil
}

// Remove deletes a record, if it is there.
func (s *Store) Remove(name string) error {
	if err := os.Remove(s.Path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Names lists, in order and without the suffix, the files in dir that end in
// suffix. What a killed write leaves beside a record ends in digits instead.
func (s *Store) Names(dir, suffix string) ([]string, error) {
	entries, err := os.ReadDir(s.Path(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			names = append(names, name)
		}
	}
	return names, nil
}

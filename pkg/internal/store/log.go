package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
)

// LogFile is the log's name in the store: one JSON object a line, oldest first.
const LogFile = "log.jsonl"

// Append adds an entry to the log, and drops the oldest beyond capacity.
func (s *Store) Append(ctx context.Context, entry any, capacity int) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := s.stamp(); err != nil {
		return err
	}
	lock, err := s.Lock(ctx, "log")
	if err != nil {
		return err
	}
	defer lock.Release()

	log, err := s.readLog()
	if err != nil {
		return err
	}
	if len(log) > 0 && log[len(log)-1] != '\n' {
		line = append([]byte("\n"), line...) // the last writer was cut short
	}
	line = append(line, '\n')
	if excess := bytes.Count(log, []byte("\n")) + bytes.Count(line, []byte("\n")) - capacity; excess > 0 {
		lines := bytes.SplitAfterN(append(log, line...), []byte("\n"), excess+1)
		return s.WriteBytes(LogFile, lines[excess])
	}
	file, err := os.OpenFile(s.Path(LogFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(line)
	return errors.Join(err, file.Close())
}

// ReadLog decodes the log, oldest first, passing over lines that a crash tore.
func ReadLog[Entry any](s *Store) ([]Entry, error) {
	log, err := s.readLog()
	entries := []Entry{}
	for line := range bytes.Lines(log) {
		var entry Entry
		if bytes.HasPrefix(line, []byte("{")) && json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

func (s *Store) readLog() ([]byte, error) {
	log, err := os.ReadFile(s.Path(LogFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return log, err
}

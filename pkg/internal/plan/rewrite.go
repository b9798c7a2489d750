package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// settleTime is how long a save that is under way gets to show itself.
	settleTime = 25 * time.Millisecond
	// writerPatience is how long a program may keep the plan open for writing.
	writerPatience = 2 * time.Second
	mostRounds     = 40
)

var errBusy = errors.New(FileName + " is being written by another program: try again when it has finished")

// Rewrite replaces the plan at path with what edit makes of it. An absent plan
// reads as empty, and edit may be called again on a newer text.
//
// Agents take no lock to save their plan, so the new file is swapped with the
// old one, and a save that went into the old one is carried over.
func Rewrite(path string, edit func(src []byte) ([]byte, error)) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if !awaitWriters(path) {
		return errBusy
	}
	// Of the last swap: what it was to replace, what it did, and what it put there, with and without the edit.
	var replaced, displaced, written, unedited []byte
	var editedFrom, editedTo []byte
	for range mostRounds {
		current, err := readWhole(path)
		if err != nil {
			return err
		}
		next := current
		if !bytes.Equal(displaced, replaced) {
			if bytes.Equal(current, written) {
				next = unedited // editing afresh beats merging, should both have changed one line
			}
			next = mergeLines(replaced, displaced, next)
		}
		unedited = next
		if editedTo == nil || !hasNewLines(next, editedFrom, editedTo) {
			edited, err := edit(next)
			switch {
			case err != nil && !bytes.Equal(next, current):
				_, swapErr := swap(path, next) // the other save still has to go back
				return errors.Join(err, swapErr)
			case err != nil && changesSoon(path, current):
				displaced = replaced
				continue // it was read half saved
			case err != nil:
				return err
			case len(edited) > MaxSize:
				return fmt.Errorf("that would make %s larger than %d MB", FileName, MaxSize>>20)
			}
			editedFrom, editedTo, next = next, edited, edited
		}
		if bytes.Equal(next, current) {
			return nil
		}
		replaced, written = current, next
		if displaced, err = swap(path, next); err != nil {
			return err
		}
	}
	if bytes.Equal(displaced, replaced) {
		return errBusy
	}
	aside := path + ".displaced"
	return errors.Join(fmt.Errorf("%w. One of its saves is in %s", errBusy, aside), os.WriteFile(aside, displaced, 0o600))
}

func readWhole(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe must not hang us
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(content) > MaxSize {
		return nil, fmt.Errorf("%s is larger than %d MB", path, MaxSize>>20)
	}
	return content, err
}

func changesSoon(path string, content []byte) bool {
	time.Sleep(settleTime)
	awaitWriters(path)
	now, err := readWhole(path)
	return err == nil && !bytes.Equal(now, content)
}

// awaitWriters reports whether the file came to have no writer in good time.
func awaitWriters(path string) bool {
	for deadline := time.Now().Add(writerPatience); openForWriting(path); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// swap puts content at path in one step, and returns what the file that it
// displaced holds once the saves that were under way have ended.
func swap(path string, content []byte) (displaced []byte, err error) {
	// Beside the worktree, where no `git add` finds it.
	dir, err := os.MkdirTemp(filepath.Dir(filepath.Dir(path)), ".plan-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	fresh, old := filepath.Join(dir, "new"), filepath.Join(dir, "old")
	file, err := os.Create(fresh)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil {
		_ = file.Chmod(info.Mode().Perm()) // not every file system has modes
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if exchange(fresh, path) == nil {
		old = fresh
	} else {
		// There is no plan yet, or this file system cannot exchange two names.
		_ = os.Link(path, old)
		if err := os.Rename(fresh, path); err != nil {
			return nil, err
		}
	}
	// Syncing before the swap would leave far more time for a save to come between.
	if file, err := os.Open(path); err == nil {
		_, _ = file.Sync(), file.Close()
	}
	time.Sleep(settleTime)
	awaitWriters(old)
	return readWhole(old)
}

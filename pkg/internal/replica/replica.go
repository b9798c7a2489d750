// Package replica copies files, links and directories as they are, on every
// core, and by reflink where the file system can. It follows no link.
package replica

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// Order says what to copy.
type Order struct {
	From, To string
	Paths    []string              // relative to both, and not yet in To
	Stage    string                // a directory on To's file system, for copies that are not whole yet
	Skip     func(dir string) bool // leaves a directory of From out
}

// copier is the state of one Make.
type copier struct {
	group *errgroup.Group
	skip  func(dir string) bool

	mutex      sync.Mutex
	unreadable []string
	modes      []directoryMode
}

// directoryMode is set last, since a directory may forbid the writes that fill and move it.
type directoryMode struct {
	path string
	mode fs.FileMode
}

// Make copies each path so that it appears whole or not at all. It passes over
// what vanishes meanwhile, and what it may not read, which it lists.
func Make(ctx context.Context, order Order) (unreadable []string, err error) {
	group, copying := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.NumCPU())
	c := &copier{group: group, skip: order.Skip}
	staged := func(i int) string { return filepath.Join(order.Stage, strconv.Itoa(i)) }
	for i, path := range order.Paths {
		group.Go(func() error {
			return c.copy(copying, filepath.Join(order.From, path), staged(i), filepath.Join(order.To, path))
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, path := range order.Paths {
		if _, err := os.Lstat(staged(i)); err != nil {
			continue
		}
		if err := makeParents(order, path); err != nil {
			return nil, err
		} else if err := os.Rename(staged(i), filepath.Join(order.To, path)); err != nil {
			return nil, err
		}
	}
	for _, dir := range slices.Backward(c.modes) {
		err = errors.Join(err, os.Chmod(dir.path, dir.mode))
	}
	slices.Sort(c.unreadable)
	return c.unreadable, err
}

// makeParents makes the directories on the way to path, no more open to others than the originals.
func makeParents(order Order, path string) error {
	parent := filepath.Dir(path)
	if _, err := os.Lstat(filepath.Join(order.To, parent)); !errors.Is(err, fs.ErrNotExist) || parent == "." {
		return err
	}
	info, err := os.Lstat(filepath.Join(order.From, parent))
	if err != nil {
		return err
	} else if err := makeParents(order, parent); err != nil {
		return err
	}
	return os.Mkdir(filepath.Join(order.To, parent), info.Mode().Perm()|0o700)
}

// copy writes a copy at to, which will end up at final.
func (c *copier) copy(ctx context.Context, from, to, final string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	info, err := os.Lstat(from)
	switch {
	case err != nil:
	case info.IsDir():
		err = c.copyDirectory(ctx, from, to, final, info.Mode())
	case info.Mode().IsRegular():
		if err = cloneFile(from, to, info.Mode()); err == nil {
			err = os.Chtimes(to, time.Time{}, info.ModTime()) // build caches go by it
		}
	case info.Mode()&fs.ModeSymlink != 0:
		var link string
		if link, err = os.Readlink(from); err == nil {
			err = os.Symlink(link, to)
		}
	}
	var failed *fs.PathError
	if !errors.As(err, &failed) || failed.Path != from {
		return err
	} else if errors.Is(err, fs.ErrPermission) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.unreadable = append(c.unreadable, from)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (c *copier) copyDirectory(ctx context.Context, from, to, final string, mode fs.FileMode) error {
	if c.skip(from) {
		return nil
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	} else if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	c.mutex.Lock()
	c.modes = append(c.modes, directoryMode{final, mode})
	c.mutex.Unlock()
	for _, entry := range entries {
		name := entry.Name()
		copyEntry := func() error {
			return c.copy(ctx, filepath.Join(from, name), filepath.Join(to, name), filepath.Join(final, name))
		}
		// Writers in one directory would only wait for each other.
		if entry.IsDir() && c.group.TryGo(copyEntry) {
			continue
		} else if err := copyEntry(); err != nil {
			return err
		}
	}
	return nil
}

// copyFile makes a new file, and has fill put the content in.
func copyFile(from, to string, mode fs.FileMode, fill func(target, source *os.File) error) error {
	source, err := os.OpenFile(from, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(fill(target, source), target.Chmod(mode.Perm()), target.Close())
}

func copyBytes(target, source *os.File) error {
	_, err := io.Copy(target, source)
	return err
}

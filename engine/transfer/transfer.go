// Package transfer brings files into a workspace, and takes a workspace out as files.
// It reads and writes the paths that it is given, so it is for the command line only.
package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gyrus/engine"
	"gyrus/engine/files"
	"gyrus/engine/objects"
	"gyrus/internal/doctext"
	"gyrus/internal/export"
	"gyrus/internal/foreign"
	"gyrus/schemas"
)

// Service runs imports and exports.
type Service struct {
	engine  *engine.Engine
	objects *objects.Graph
}

// New returns the service on an engine.
func New(e *engine.Engine, graph *objects.Graph) *Service { return &Service{e, graph} }

// ImportArgs say what to import, and how.
type ImportArgs struct {
	Path, WorkspaceID string
	// Instructions makes Facts and Routines of a text file whatever its name, and in
	// a folder of each file of instructions for agents, which is else a note or is skipped.
	Instructions bool
	// Progress, if set, is told how many of the files or records are done.
	Progress func(done, total int)
}

// importer is one run of an import.
type importer struct {
	*Service
	ImportArgs
	caller      schemas.Caller
	workspace   schemas.Workspace
	report      schemas.ImportReport
	done, total int
	// root is the absolute path of the imported folder, or of the one that holds the imported file.
	root string
	// vanished are the folders of earlier imports that no longer exist.
	vanished []string
	// movedFrom is the one of them that this folder was found to be, or empty.
	movedFrom string
	// embedBudget is how many bytes of each batch of files are embedded at once.
	embedBudget int
	pace        engine.Pace
}

// Import reads a folder or a file into a workspace, with the calling person's authority. It needs Manage.
// What was stored before a failure stays, and is in the report; another run goes on from there.
// It fails with Invalid if it takes nothing.
func (s *Service) Import(ctx context.Context, caller schemas.Caller, args ImportArgs) (schemas.ImportReport, error) {
	im := &importer{Service: s, ImportArgs: args, caller: caller}
	im.report = schemas.ImportReport{Imported: map[string]int{}, Skipped: []schemas.Remark{}, Warnings: []schemas.Remark{}, Retired: []schemas.Remark{}}
	var err error
	if im.workspace, err = s.engine.Authorize(ctx, caller, args.WorkspaceID, schemas.Manage); err == nil {
		err = im.run(ctx)
	}
	if err == nil {
		err = im.nothingTaken()
	}
	if err == nil {
		im.report.AwaitingVectors, err = s.awaitingVectors(ctx)
	}
	return im.report, err
}

func (im *importer) run(ctx context.Context) error {
	info, err := os.Stat(im.Path)
	if err != nil {
		return im.unreadable(cause(err))
	}
	if im.root, err = rootOf(im.Path, info); err != nil {
		return im.unreadable(cause(err))
	}
	if err := im.findVanishedFolders(ctx); err != nil {
		return err
	}
	name := filepath.Base(im.Path)
	e := entry{file: filepath.Join(im.root, name), path: name, info: info}
	switch {
	case info.IsDir():
		if folder, ok := readChatFolder(im.root, true); ok && !im.Instructions {
			return im.chatsIn(ctx, folder)
		}
		im.Instructions = im.Instructions || foreign.LeadsToInstructions(im.root)
		return im.folder(ctx)
	case !info.Mode().IsRegular():
		return im.unreadable(errors.New("it is not a file or a folder; save it to a file first"))
	case foreign.IsInstructions(e.file) || im.Instructions && doctext.IsPlain(name):
		return im.instructions(ctx, e)
	case doctext.Knows(name):
		return im.files(ctx, []entry{e})
	case files.IsPicture(name):
		return im.pictures(ctx, []entry{e})
	}
	return im.chatsOrJSON(ctx)
}

// rootOf returns the absolute path, without links, of a folder or of the one that holds a file.
func rootOf(name string, info fs.FileInfo) (string, error) {
	root, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		root = filepath.Dir(root)
	}
	return filepath.EvalSymlinks(root)
}

// nothingTaken is the error for an import that found nothing to store, and nothing that it had stored before.
func (im *importer) nothingTaken() error {
	skipped := im.report.Skipped
	switch {
	case len(im.report.Imported)+im.report.Unchanged+len(im.report.Retired) > 0:
		return nil
	case len(skipped) == 0:
		return im.unreadable(errors.New("it is empty"))
	case len(skipped) == 1 && skipped[0].Path == filepath.Base(im.Path):
		im.report.Skipped = skipped[:0]
		return im.unreadable(errors.New(skipped[0].Reason))
	}
	return im.unreadable(errors.New("all that it holds was skipped"))
}

func (im *importer) unreadable(cause error) error {
	return schemas.Errorf(schemas.Invalid, "%s cannot be imported: %v", im.Path, cause)
}

// cause leaves out the operation and the path that a file's error names.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

func (im *importer) actor() engine.Actor { return engine.ActorOf(im.caller, im.workspace) }

// inSteps is engine.InSteps for an import.
func inSteps[T any](ctx context.Context, im *importer, items []T, size func(T) int, store func([]T) error) error {
	return engine.InSteps(ctx, im.engine, &im.pace, im.workspace.ID, items, size, store)
}

func (im *importer) skip(path string, reason any) {
	im.report.Skipped = append(im.report.Skipped, schemas.Remark{Path: path, Reason: fmt.Sprint(reason)})
}

func (im *importer) warn(path string, reason ...string) {
	im.report.Warnings = append(im.report.Warnings, schemas.Remark{Path: path, Reason: strings.TrimSpace(strings.Join(reason, " "))})
}

// count adds one thing to the report.
func (im *importer) count(noun string, unchanged bool) {
	if unchanged {
		im.report.Unchanged++
	} else {
		im.report.Imported[noun]++
	}
}

func (im *importer) advance(by int) {
	if im.done += by; im.Progress != nil {
		im.Progress(im.done, max(im.total, im.done))
	}
}

func isJSON(name string) bool { return strings.Contains(strings.ToLower(filepath.Ext(name)), "json") }

// json imports a file of JSON or JSONL, whose first lines tell what it is. It fails with Invalid if it cannot be read.
func (im *importer) json(ctx context.Context) error {
	const linesRead = 20
	var exported, graphLines bool
	objects, empty := 0, true
	err := doctext.EachLine(ctx, im.Path, func(number int, line []byte) error {
		var first map[string]any
		switch empty = false; {
		case json.Unmarshal(line, &first) != nil:
		case first["type"] == export.HeadRecord:
			exported = true
		case first["type"] == "entity" || first["type"] == "relation":
			graphLines = true
		default:
			objects++
		}
		if exported || graphLines || number >= linesRead {
			return doctext.ErrEnough
		}
		return nil
	})
	if exported {
		return im.restore(ctx)
	}
	var graph *foreign.Graph
	data, fault := readFile(im.Path)
	if fault == nil {
		graph, fault = foreign.GraphOf(data)
	}
	switch {
	case graph != nil:
		return im.knowledge(ctx, *graph)
	case graphLines:
		graph, err := foreign.GraphOfLines(ctx, im.Path)
		if err != nil {
			return err
		}
		return im.knowledge(ctx, graph)
	case ctx.Err() == nil && !isJSON(im.Path):
		return schemas.Errorf(schemas.Invalid, "it is not %s by its name, nor JSON from Gyrus or the MCP memory server", doctext.Formats)
	case empty:
		fault = errors.New("it is empty")
	case fault == nil || objects > 1:
		fault = errors.New("it is JSON from neither a Gyrus export nor the MCP memory server")
	}
	return cmp.Or(err, schemas.Errorf(schemas.Invalid, "%v", fault))
}

// smallImport is the size in bytes up to which an import embeds its files itself. A larger one leaves that to the server.
const smallImport = 16 << 10

func (s *Service) awaitingVectors(ctx context.Context) (int, error) {
	vectors, _, err := s.engine.DB.Backlog(ctx, s.engine.EmbedderName())
	if err != nil {
		return 0, fmt.Errorf("counting the memories that await vectors: %w", err)
	}
	return vectors, nil
}

// AwaitVectors returns once every memory has its vectors, and tells progress how many are done.
// It makes them itself, unless a server is running and gets on with them: only the server knows when its callers need the cores.
func (s *Service) AwaitVectors(ctx context.Context, served bool, progress func(done, total int)) error {
	const pause, patience = 500 * time.Millisecond, 15 * time.Second
	for total, before, advanced := 0, 0, time.Now(); ; {
		left, err := s.awaitingVectors(ctx)
		if err != nil || left == 0 {
			return err
		}
		total = max(total, left)
		progress(total-left, total)
		if left < before {
			advanced = time.Now()
		}
		if before = left; served && time.Since(advanced) < patience {
			time.Sleep(pause)
			continue
		}
		more, err := s.engine.Backfill(ctx)
		switch {
		case err != nil:
			return fmt.Errorf("making vectors: %w", err)
		case more:
		case !s.engine.EmbedderWorks(ctx):
			return errors.New("the embedder is unavailable, so the vectors will be made once the server has it")
		default:
			time.Sleep(pause)
		}
	}
}

package doctext

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"gyrus/internal/text"
	"gyrus/schemas"
)

const (
	pagesMax = 2000
	// pdfTimeMax and pdfMemoryMax, in WebAssembly's pages of 64 KiB, bound the reading of one file.
	pdfTimeMax   = 2 * time.Minute
	pdfMemoryMax = 512 << 20 >> 16
	// pdfiumKept is how long PDFium stays compiled after its last use.
	pdfiumKept = time.Minute
)

// sandbox is PDFium as WebAssembly, with no access to files. It is compiled when the first
// PDF comes and dropped when no more do, so an idle server pays nothing for it.
var sandbox = struct {
	turn chan struct{}
	pool pdfium.Pool
	idle *time.Timer
}{turn: make(chan struct{}, 1)}

// withPDFium runs fn on a new instance, one at a time, and ends the instance if ctx does.
func withPDFium(ctx context.Context, fn func(pdfium.Pdfium) error) (err error) {
	select {
	case sandbox.turn <- struct{}{}:
		defer func() { <-sandbox.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if sandbox.pool == nil {
		sandbox.pool, err = webassembly.Init(webassembly.Config{
			MaxIdle: 1, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
			RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
				WithMemoryLimitPages(pdfMemoryMax).WithCloseOnContextDone(true),
		})
		if err != nil {
			return fmt.Errorf("the PDF reader did not start: %w", err)
		}
		debug.FreeOSMemory() // Compiling leaves far more garbage than the server otherwise holds.
		sandbox.idle = time.AfterFunc(pdfiumKept, dropPDFium)
	}
	defer sandbox.idle.Reset(pdfiumKept)
	ctx, cancel := context.WithTimeoutCause(ctx, pdfTimeMax, fmt.Errorf("reading it took more than %v", pdfTimeMax))
	defer cancel()
	instance, err := sandbox.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("the PDF reader did not start: %w", err)
	}
	alive := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	err = fn(instance)
	if !alive() {
		return context.Cause(ctx)
	}
	// Closing needs the instance to be in order, which after a failure it may not be.
	if err != nil || instance.Close() != nil {
		_ = instance.Kill()
	}
	return err
}

func dropPDFium() {
	sandbox.turn <- struct{}{}
	if sandbox.pool != nil {
		_ = sandbox.pool.Close()
		sandbox.pool = nil
	}
	<-sandbox.turn
	debug.FreeOSMemory()
}

var errNotPDF = errors.New("it is damaged, or not a PDF")

func readPDF(ctx context.Context, data []byte) (Text, error) {
	// The header may be anywhere in the first kilobyte.
	if !strings.Contains(string(data[:min(len(data), 1<<10)]), "%PDF") {
		return Text{}, errNotPDF
	}
	var pages []string
	err := withPDFium(ctx, func(instance pdfium.Pdfium) (err error) {
		pages, err = pageTexts(instance, data)
		return err
	})
	if err != nil {
		return Text{}, err
	}
	var blank []string
	for i, page := range pages {
		if page == "" {
			blank = append(blank, strconv.Itoa(i+1))
		}
	}
	content := Text{Body: strings.Join(pages, "\n\f") + "\n\f"}
	if len(blank) == len(pages) {
		return Text{}, errors.New("it has no text layer, as a scanned PDF has none; run OCR on it first")
	}
	if len(blank) > 0 {
		content.Warning = "these pages have no text, and may be scans: " + text.Shorten(strings.Join(blank, ", "), 100)
	}
	return content, nil
}

func pageTexts(instance pdfium.Pdfium, data []byte) ([]string, error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) {
		return nil, errors.New("it is protected by a password")
	}
	if err != nil {
		return nil, errNotPDF
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, errNotPDF
	}
	if count.PageCount > pagesMax {
		return nil, fmt.Errorf("it has more than %d pages; split it", pagesMax)
	}
	pages, size := make([]string, count.PageCount), 0
	for i := range pages {
		page, err := instance.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}})
		if err != nil {
			return nil, fmt.Errorf("its page %d is damaged or too complex", i+1)
		}
		pages[i] = strings.TrimSpace(strings.Map(printable, page.Text))
		if size += len(pages[i]); size > schemas.MaxFileText {
			return nil, errTooLong
		}
	}
	return pages, nil
}

// printable drops control characters, among them those by which PDFium marks a word that was broken at a line's end.
func printable(r rune) rune {
	if r == '\ufffe' || unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

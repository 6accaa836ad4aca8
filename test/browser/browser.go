// Package browser uses the dashboard in headless Chromium, as a person would.
//
// A test fails if a page throws, breaks the Content-Security-Policy or loads a missing file.
// With GYRUS_SCREENSHOTS set to a folder, Look saves pictures there.
package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

// Password is what Welcome sets.
const Password = "correct horse battery"

// patience bounds each wait.
const patience = 2 * time.Minute

// Browser is one tab. Its methods fail the test on any error.
type Browser struct {
	// Page is for whatever the methods do not cover.
	Page *rod.Page

	tb testing.TB
}

// New starts the Chromium that is on PATH, until the test ends. Without one the test is skipped.
func New(tb testing.TB) *Browser {
	tb.Helper()
	binary, err := exec.LookPath("chromium")
	if err != nil {
		var found bool
		if binary, found = launcher.LookPath(); !found {
			tb.Skip("this test needs Chromium or Chrome on PATH")
		}
	}
	start := launcher.New().Bin(binary).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("hide-scrollbars")
	address, err := start.Launch()
	b := &Browser{tb: tb}
	b.check(err)
	tb.Cleanup(func() {
		start.Kill()
		start.Cleanup()
	})
	chromium := rod.New().ControlURL(address).NoDefaultDevice()
	b.check(chromium.Connect())
	b.Page, err = chromium.Page(proto.TargetCreateTarget{})
	b.check(err)
	b.watch()
	b.Resize(1280, 800)
	return b
}

func (b *Browser) check(err error) {
	b.tb.Helper()
	if err != nil {
		b.tb.Fatal(err)
	}
}

// watch reports a page's faults. A document's own 4xx status is not one.
func (b *Browser) watch() {
	page, stop := b.Page.WithCancel()
	listen, done := page.EachEvent(func(e *proto.RuntimeExceptionThrown) {
		b.tb.Errorf("a script threw: %s", e.ExceptionDetails.Exception.Description)
	}, func(e *proto.LogEntryAdded) {
		if e.Entry.Level == proto.LogLogEntryLevelError && (e.Entry.Source != proto.LogLogEntrySourceNetwork || strings.Contains(e.Entry.URL, "/static/")) {
			b.tb.Errorf("the browser complains of %s: %s", e.Entry.URL, e.Entry.Text)
		}
	}), make(chan struct{})
	go func() {
		listen()
		close(done)
	}()
	b.tb.Cleanup(func() {
		stop()
		<-done
	})
}

// Eval calls a JavaScript function in the page, and returns its result as text.
func (b *Browser) Eval(function string, args ...any) string {
	b.tb.Helper()
	result, err := b.Page.Timeout(patience).Eval(function, args...)
	b.check(err)
	return result.Value.String()
}

// Navigating runs an action that loads a page, and waits for that page.
func (b *Browser) Navigating(action func()) {
	b.tb.Helper()
	page := b.Page.Timeout(patience)
	loaded := page.WaitEvent(&proto.PageLoadEventFired{})
	action()
	loaded()
	if page.GetContext().Err() != nil {
		b.tb.Fatalf("no page was loaded; %s shows:\n%s", b.URL(), b.Text())
	}
}

// Open loads an address.
func (b *Browser) Open(address string) {
	b.tb.Helper()
	b.Navigating(func() { b.check(b.Page.Navigate(address)) })
}

// Welcome opens a one-time link, as `gyrus sign-in` prints, and sets Password, which signs in.
func (b *Browser) Welcome(link string) {
	b.tb.Helper()
	b.Open(link)
	b.Fill("password", Password)
	b.Click("Continue")
}

// URL is the page's address.
func (b *Browser) URL() string { return b.Eval(`() => location.href`) }

// Text is what the page shows.
func (b *Browser) Text() string { return b.Eval(`() => document.body.innerText`) }

// Sees checks that the page shows each text.
func (b *Browser) Sees(texts ...string) {
	b.tb.Helper()
	shown := b.Text()
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			b.tb.Fatalf("%s does not show %q:\n%s", b.URL(), text, shown)
		}
	}
}

// Awaits waits until the page shows a text.
func (b *Browser) Awaits(text string) {
	b.tb.Helper()
	if err := b.Page.Timeout(patience).Wait(rod.Eval(`text => document.body.innerText.includes(text)`, text)); err != nil {
		b.tb.Fatalf("%s does not come to show %q (%v):\n%s", b.URL(), text, err, b.Text())
	}
}

// Value is what the visible field of a name holds.
func (b *Browser) Value(name string) string {
	b.tb.Helper()
	return b.Eval(`name => [...document.getElementsByName(name)].find(e => e.checkVisibility()).value`, name)
}

// Back presses the browser's Back button.
func (b *Browser) Back() {
	b.tb.Helper()
	b.Navigating(func() { b.Eval(`() => { history.back() }`) })
}

// Reload loads the page again. If a form led to it, that is sent again.
func (b *Browser) Reload() {
	b.tb.Helper()
	b.Navigating(func() { b.check(proto.PageReload{}.Call(b.Page)) })
}

// SignIn fills in the sign-in page.
func (b *Browser) SignIn(name, password string) {
	b.tb.Helper()
	b.Fill("name", name)
	b.Fill("password", password)
	b.Click("Sign in")
}

// Lacks checks that the page does not show a text.
func (b *Browser) Lacks(text string) {
	b.tb.Helper()
	if shown := b.Text(); strings.Contains(shown, text) {
		b.tb.Fatalf("%s shows %q:\n%s", b.URL(), text, shown)
	}
}

func (b *Browser) find(function string, args ...any) *rod.Element {
	b.tb.Helper()
	element, err := b.Page.Timeout(patience).Sleeper(rod.NotFoundSleeper).ElementByJS(rod.Eval(function, args...))
	if err != nil {
		b.tb.Fatalf("%s has no %q (%v):\n%s", b.URL(), args, err, b.Text())
	}
	return element.Sleeper(rod.DefaultSleeper)
}

// Fill types into the visible field of a name, or chooses the option with that value.
func (b *Browser) Fill(name, value string) {
	b.tb.Helper()
	field := b.find(`name => [...document.getElementsByName(name)].find(e => e.checkVisibility()) ?? null`, name)
	_, err := field.Eval(`function (value) { 
		this.value = value;
		for (const name of ["input", "change"]) this.dispatchEvent(new Event(name, {bubbles: true}));
	}`, value)
	b.check(err)
}

// Choose gives the page's first file field a file.
func (b *Browser) Choose(name string, content []byte) {
	b.tb.Helper()
	file := filepath.Join(b.tb.TempDir(), name)
	b.check(os.WriteFile(file, content, 0o600))
	b.check(b.find(`() => document.querySelector("[type=file]")`).SetFiles([]string{file}))
}

// Tap clicks the link, button, label or summary whose text is, or else starts
// with, a label. Given a text that is near, it takes the one closest to that.
func (b *Browser) Tap(label string, near ...string) {
	b.tb.Helper()
	control := b.find(`(label, near) => {
		const scope = document.querySelector("dialog[open]") ?? document;
		const name = e => (e.ariaLabel ?? e.textContent).trim();
		const distance = e => e ? (e.textContent.includes(near) ? 0 : 1 + distance(e.parentElement)) : Infinity;
		const rank = e => 2 * distance(e) + (name(e) === label ? 0 : 1);
		return [...scope.querySelectorAll("a, button, label, summary, [aria-label][type=checkbox]")]
			.filter(e => e.checkVisibility() && name(e).startsWith(label) && rank(e) < Infinity).sort((a, b) => rank(a) - rank(b))[0] ?? null;
	}`, label, strings.Join(near, ""))
	_, err := control.Eval(`function () { this.scrollIntoView({block: "center"}) }`)
	b.check(err)
	b.check(control.Click(proto.InputMouseButtonLeft, 1))
}

// Click is Tap for a control that loads a page. If it asks for confirmation, that is given.
func (b *Browser) Click(label string, near ...string) {
	b.tb.Helper()
	b.Navigating(func() {
		b.Tap(label, near...)
		// When nothing was asked the page may be gone by now, which is no fault.
		_, _ = b.Page.Timeout(patience).Eval(`() => document.querySelector("dialog[open] [value=yes]")?.click()`)
	})
}

// Resize sets the size of the window.
func (b *Browser) Resize(width, height int) {
	b.tb.Helper()
	b.check(b.Page.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}))
}

// Look checks that the page fits a phone and a desktop without scrolling
// sideways. If pictures are wanted, it saves a wide light one and a narrow dark one.
func (b *Browser) Look(name string) {
	b.tb.Helper()
	for _, screen := range []struct {
		name, scheme string
		width        int
	}{{"narrow", "dark", 390}, {"wide", "light", 1280}} {
		b.Resize(screen.width, 800)
		if over := b.Eval(`() => document.documentElement.scrollWidth - innerWidth`); over != "0" {
			b.tb.Errorf("%s is %s pixels too wide for a %s screen", name, over, screen.name)
		}
		if folder := os.Getenv("GYRUS_SCREENSHOTS"); folder != "" {
			scheme := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}}
			b.check(proto.EmulationSetEmulatedMedia{Features: scheme}.Call(b.Page))
			picture, err := b.Page.Screenshot(true, nil)
			b.check(err)
			b.check(os.MkdirAll(folder, 0o755))
			b.check(os.WriteFile(filepath.Join(folder, name+"-"+screen.name+".png"), picture, 0o644))
		}
	}
}

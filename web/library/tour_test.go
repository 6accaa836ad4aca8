package library_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gyrus/engine/enginetest"
	"gyrus/internal/doctext/doctexttest"
	"gyrus/schemas"
	"gyrus/test/browser"
	. "gyrus/test/gyrustest"
)

// tour is a person in a browser and an agent on MCP, in one workspace.
type tour struct {
	*browser.Browser
	t      *testing.T
	server *Server
	agent  *Client
	base   string
}

func (u *tour) write(path, content string) {
	Call[any](u.agent, "memory_write", Args{"path": path, "content": content})
}

func (u *tour) append(path, text string) {
	Call[any](u.agent, "memory_append", Args{"path": path, "text": text})
}

func (u *tour) upload(name string, data []byte) {
	Call[any](u.agent, "save_document", Args{"name": name, "content_base64": base64.StdEncoding.EncodeToString(data)})
}

func (u *tour) holds(path, want string) {
	u.t.Helper()
	if got := Call[schemas.Note](u.agent, "memory_read", Args{"path": path}).Content; got != want {
		u.t.Errorf("%s reads %q, want %q", path, got, want)
	}
}

// arrivedAt checks that what the address points to holds a text, and is on the screen.
func (u *tour) arrivedAt(text string) {
	u.t.Helper()
	got := u.Eval(`() => {
		const target = document.querySelector(":target"), top = target?.getBoundingClientRect().top;
		const shown = target?.id === "passage" ? [...document.querySelectorAll("mark")] : [target];
		return top >= 0 && top < innerHeight ? shown.map(e => e.textContent).join("") : "nothing, at " + top;
	}`)
	if !strings.Contains(got, text) {
		u.t.Errorf("%s shows %q, want %q", u.URL(), got, text)
	}
}

func (u *tour) editsAreMerged() {
	u.write("plan.md", "One.\nTwo.")
	u.Open(u.base + "/notes/edit?path=plan.md")
	u.Fill("content", "First.\nTwo.")
	u.Click("Save")
	u.append("plan.md", "The agent's.")
	u.Back()
	u.Fill("content", strings.Replace(u.Value("content"), "Two", "Second", 1))
	u.Click("Save")
	u.holds("plan.md", "First.\nSecond.\nThe agent's.")

	// An unsaved text comes back with the version that it was typed on.
	u.Click("Edit")
	u.Fill("content", "First!\nSecond.\nThe agent's.")
	u.Click("Inbox")
	u.append("plan.md", "Again.")
	u.Back()
	u.Click("Save")
	u.Sees("What others wrote meanwhile is kept")
	u.holds("plan.md", "First!\nSecond.\nThe agent's.\nAgain.")

	u.Click("History")
	u.Click("Version 5")
	u.append("plan.md", "Once more.")
	u.Click("Restore version 5")
	u.holds("plan.md", "First.\nSecond.\nThe agent's.\nAgain.\nOnce more.")
}

func (u *tour) takenPath() {
	u.Open(u.base + "/notes")
	u.Click("New note")
	u.Fill("path", "plan")
	u.Fill("content", "Another plan.")
	u.Click("Save")
	u.Sees("There is already a note at this path", "First. Second.")
	u.Look("taken-path")
	u.Fill("path", "plan B")
	u.Click("Save")
	u.holds("plan B.md", "Another plan.")
}

func filler(count int) (paragraphs []string) {
	for i := range count {
		paragraphs = append(paragraphs, fmt.Sprintf("The canteen serves soup number %d until two.", i))
	}
	return paragraphs
}

func (u *tour) passages() {
	pages := filler(30)
	pages[22] = "Zeppelins are moored on the roof."
	u.upload("handbook.pdf", doctexttest.PDF(pages...))
	paragraphs := "<w:p><w:r><w:t>" + strings.Join(filler(60), "</w:t></w:r></w:p><w:p><w:r><w:t>") + "</w:t></w:r></w:p>"
	u.upload("rules.docx", doctexttest.DOCX(paragraphs+`<w:p><w:pPr><w:pStyle w:val="Kop1"/></w:pPr><w:r><w:t>Pets</w:t></w:r></w:p><w:p><w:r><w:t>Axolotls may visit on Fridays.</w:t></w:r></w:p>`))
	soup := strings.Join(filler(60), "\r\n\r\n")
	u.write("long.md", "---\r\ntitle: The Long One\r\n---\r\n"+soup+"\r\n\r\n## Späte Änderungen\r\n\r\nThe **quokka** sleeps in the server room.\r\n\r\n"+soup)

	search := func(page, query, hit string) {
		u.Open(u.base + page)
		u.Fill("query", query)
		u.Click("Search")
		u.Lacks("**")
		u.Look("hits")
		u.Click(hit)
	}
	search("/documents", "zeppelins moored", "handbook.pdf")
	u.arrivedAt("Zeppelins are moored")
	u.Sees("Page 23")
	u.Look("pdf")
	u.Fill("page", "7")
	u.Click("Go")
	u.arrivedAt("Page 7")
	search("/memories", "axolotls visit", "rules.docx")
	u.arrivedAt("Axolotls may visit")
	search("/notes", "where the quokka sleeps", "long")
	u.arrivedAt("sleeps in the server room")

	u.write("stub.md", "# Quokka sleeps")
	u.Click("Chat")
	u.Fill("message", "Where does the quokka sleep?")
	u.Click("Ask")
	u.Look("passages")
	for _, raw := range []string{"**", "##", "stub.md"} {
		u.Lacks(raw)
	}
	u.Click("long.md")
	u.arrivedAt("sleeps in the server room")
}

func (u *tour) links() {
	u.upload("uploaded.md", []byte("# Uploaded\n\nBack to [[links#End]]."))
	u.write("links.md", "[[The Long One#Späte Änderungen|by title]] [[#End|down]] [slug](#end) [[handbook.pdf#page=23|page]] [md](uploaded.md) "+
		"![[chart.png|300]] https://example.com/a note[^1]\n\n"+strings.Join(filler(60), "\n\n")+"\n\n# End\n\n[^1]: The small print.")
	open := func() { u.Open(u.base + "/notes"); u.Click("links") }
	for label, want := range map[string]string{"by title": "Späte Änderungen", "page": "Zeppelins"} {
		open()
		u.Click(label)
		u.arrivedAt(want)
	}
	for label, want := range map[string]string{"down": "End", "slug": "End", "1": "The small print."} {
		open()
		u.Tap(label)
		u.arrivedAt(want)
	}
	u.Sees("chart.png (not stored in Gyrus)")
	u.Look("links")
	if got := u.Eval(`() => document.querySelector("a[href^=https]").href`); got != "https://example.com/a" {
		u.t.Errorf("the bare address leads to %s", got)
	}
	for _, label := range []string{"md", "uploaded.md"} {
		open()
		u.Click(label)
		u.Click("links#End")
		u.arrivedAt("End")
	}
}

// importNotes imports a folder with some files.
func (u *tour) importNotes(files map[string][]byte) {
	folder := u.t.TempDir()
	for name, content := range files {
		enginetest.Must(0, os.WriteFile(filepath.Join(folder, name), content, 0o600))(u.t)
	}
	u.server.Run("import", folder)
}

func pngOf(width int) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 40))) // Writing to a buffer does not fail.
	return file.Bytes()
}

// showsPictures checks the widths that the page's pictures have in their files.
func (u *tour) showsPictures(widths string) {
	u.t.Helper()
	if got := u.Eval(`async () => (await Promise.all([...document.querySelectorAll(".prose img")].map(e => e.decode().then(() => e.naturalWidth)))).join()`); got != widths {
		u.t.Errorf("%s shows pictures of the widths %q, want %q", u.URL(), got, widths)
	}
}

func (u *tour) pictures() {
	inline := "![](data:image/png;base64," + base64.StdEncoding.EncodeToString(pngOf(10)) + ")"
	u.importNotes(map[string][]byte{"album.md": []byte("![[wide & far.png]] ![Plan](img/plan.png) ![[later.png|30]] " + inline), "wide & far.png": pngOf(2000)})
	album := u.base + "/notes/read?path=album.md"
	u.Open(album)
	u.showsPictures("2000,10")
	u.Look("pictures")
	u.Choose("plan.png", []byte("<svg onload='alert(1)'/>"))
	u.Click("Add the picture")
	u.Sees("it is not a PNG")
	u.Choose("any name.png", pngOf(50))
	u.Click("Add the picture")
	u.Click("Documents")
	u.Choose("later.png", pngOf(60))
	u.Click("Save documents")
	u.Sees("1 picture.")
	u.Open(album)
	u.showsPictures("2000,50,60,10")

	u.Click("Documents")
	u.Click("pictures")
	u.Click("later.png")
	u.showsPictures("60")
	u.Look("picture")
	u.Click("Forget")
	u.Open(album)
	u.showsPictures("2000,50,10")
}

func (u *tour) unreadEdits() {
	u.importNotes(map[string][]byte{"imported.md": []byte("From disk.")})
	u.write("typed.md", "The agent's.")
	u.Open(u.base + "/notes/edit?path=typed.md")
	u.Fill("content", "The person's.")
	u.Click("Save")
	for path, text := range map[string]string{"typed.md": "The person's.", "imported.md": "From disk."} {
		if err := u.agent.Try(u.t.Context(), "memory_write", Args{"path": path, "content": "Blind."}, nil); err == nil || !strings.Contains(err.Error(), "memory_read") {
			u.t.Errorf("writing over %s unread gives %v", path, err)
		}
		u.Open(u.base + "/notes/read?path=" + path)
		u.Sees(text)
		u.holds(path, text)
		u.write(path, "Informed.")
		u.Reload()
		u.Sees("Informed.")
	}
}

func (u *tour) renaming() {
	u.write("pointer.md", "See [[typed|the other one]].")
	u.Open(u.base + "/notes/read?path=typed.md")
	u.Tap("Rename or move")
	u.Fill("to", "pointer")
	u.Click("Save the new path")
	u.Sees("There is already a note at this path")
	u.Look("rename")
	u.Fill("to", "moved/retyped")
	u.Click("Save the new path")
	u.Sees("Renamed.")
	u.Open(u.base + "/notes/read?path=pointer.md")
	u.Click("the other one")
	u.Sees("retyped", "Informed.")
}

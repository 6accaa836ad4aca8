// Package web is the shell of the dashboard: sign-in, sessions, CSRF
// protection, the rate limits, the layout and the stylesheet. Pages live in
// subpackages, are rendered on the server, and work without scripts.
//
// # Adding a page
//
//	//go:embed templates
//	var files embed.FS
//
//	func Register(site *web.Site, notes *vault.Vault) {
//		pages := site.Pages(files, nil)
//		site.AddNav(web.Link{Label: "Notes", Path: "/w/{workspace}/notes", Icon: "note", Order: 40})
//		show := func(r *web.Request) error {
//			list, err := web.Run(r, notes.List) // Decodes the arguments, and calls the command as the person.
//			if err != nil {
//				return err
//			}
//			return r.Render(pages, "notes.html", "Notes", list)
//		}
//		site.Form("/w/{workspace}/notes", show, func(r *web.Request) error {
//			if _, err := web.Run(r, notes.Write); err != nil {
//				return err // show runs again, under the message, and $.Value has what was typed.
//			}
//			return r.Done(r.Base()+"/notes", "Saved.")
//		})
//	}
//
// A path that starts with /w/{workspace} has that workspace in
// [Request.Workspace], checked for reading; the engine's commands check the rest.
// A page whose path lies under a link given to [Site.AddSetting] gets the tabs of Settings.
//
// A template is the inside of <main>, and its dot is a [View]. Every form that posts holds {{$.CSRF}}:
//
//	<header class="page-head"><div><h1>Notes</h1><p>What they are.</p></div></header>
//	{{range .Data.Paths}} ... {{else}}<div class="empty">{{icon "note"}}<h2>No notes yet</h2><p>What to do.</p></div>{{end}}
//	<form method="post" class="card stack">{{$.CSRF}}
//	  <label>Path <input name="path" value="{{$.Value "path" ""}}" required> <small>A hint.</small></label>
//	  <div class="row"><button class="primary">Save</button></div>
//	</form>
//
// Besides its own functions, a template has icon NAME (see icons.go), ago TIME,
// date TIME, count N "note" "notes", percent FRACTION, shorten TEXT LENGTH, join
// LIST SEPARATOR, sentence TEXT, command ARGUMENT... (a gyrus command to copy),
// and compare OLD NEW, whose .Old and .New have the differing
// words marked. {{template "copy" TEXT}} shows a text with a button that copies it.
//
// The Content-Security-Policy forbids inline scripts and style attributes.
// static/components.css lists the classes. static/app.js acts on these attributes:
//
//	data-confirm="Question?"  on a button: asks before it submits
//	data-submit               on a field: submits its form when it changes
//	data-item                 on a row or card: j and k move between them, and Enter opens its first link
//	data-key="a"              on a button, link or field: a shortcut, within the current item if it is in one
//	data-selection            around buttons: while it shows, their shortcuts come before the current item's
//	data-refresh              on a part with an id: fetches it anew every two seconds
//
// static/forms.js acts on these:
//
//	data-keep="name"          on a form, with autocomplete="off": keeps what is typed in the tab until it is saved
//	data-discard              on a link in such a form: drops that
//	data-working="Asking…"    on a button: its text while the form is on its way
//	data-in-place="Testing…"  on a button: sends the form without leaving the page; answer with [Request.Report]
//
// A form that arrives twice, by a double click or a reload, is carried out once.
//
// Package gyrus/test/browser drives pages in Chromium.
package web

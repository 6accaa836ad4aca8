// Package agents has the pages for chat, agents and their runs.
package agents

import (
	"embed"
	"html/template"
	"slices"

	"gyrus/engine/agents"
	"gyrus/engine/chat"
	"gyrus/schemas"
	"gyrus/web"
)

//go:embed templates
var files embed.FS

type pages struct {
	*web.Pages
	chat   *chat.Chat
	agents *agents.Agents
}

// Register adds the pages to a site.
func Register(site *web.Site, c *chat.Chat, a *agents.Agents) {
	p := &pages{chat: c, agents: a, Pages: site.Pages(files, template.FuncMap{
		"markdown": func(text string) template.HTML { return template.HTML(chat.HTML(text)) },
		"hasModel": a.HasModel, "contains": slices.Contains[[]string], "given": func(id schemas.ID) bool { return id != schemas.ID{} },
	})}
	const chatPath, agentsPath = web.WorkspacePath + "/chat", web.WorkspacePath + "/agents"
	site.AddNav(web.Link{Label: "Chat", Path: chatPath, Icon: "chat", Order: 70})
	site.Form(chatPath, p.conversations, p.startConversation)
	site.Form(chatPath+"/{conversation_id}", p.conversation, p.send)
	site.Handle("POST "+chatPath+"/{conversation_id}/delete", p.deleteConversation)
	site.AddNav(web.Link{Label: "Agents", Path: agentsPath, Icon: "agent", Order: 75})
	site.Form(agentsPath, p.list, p.create)
	site.Form(agentsPath+"/{agent}", p.agent, p.changeAgent)
	site.Form(agentsPath+"/runs/{run_id}", p.run, p.cancel)
}

func (p *pages) conversations(r *web.Request) error {
	list, err := web.Run(r, p.chat.List)
	if err != nil {
		return err
	}
	return r.Render(p.Pages, "chat.html", "Chat", list)
}

func (p *pages) startConversation(r *web.Request) error {
	conversation, err := web.Run(r, p.chat.Create)
	if err != nil {
		return err
	}
	named := schemas.ConversationArgs{ConversationID: conversation.ID.String()}
	if _, err := p.chat.Send(r.Context(), r.Caller, schemas.SendArgs{ConversationArgs: named, Message: r.PostFormValue("message")}); err != nil {
		_, _ = p.chat.Delete(r.Context(), r.Caller, named) // At worst an empty conversation stays.
		return err
	}
	return r.Redirect(r.URL.Path + "/" + named.ConversationID)
}

// elsewhere hides a thing that is asked for under the path of another workspace.
func elsewhere(r *web.Request, workspace schemas.ID, err error) error {
	if err == nil && workspace != r.Workspace.ID {
		return schemas.Errorf(schemas.NotFound, "this belongs to another workspace")
	}
	return err
}

func (p *pages) conversation(r *web.Request) error {
	const exchangesShown = 30
	args := schemas.ReadConversationArgs{Limit: new(exchangesShown)}
	if err := r.Decode(&args); err != nil {
		return err
	}
	transcript, err := p.chat.Read(r.Context(), r.Caller, args)
	if err := elsewhere(r, transcript.WorkspaceID, err); err != nil {
		return err
	}
	return r.Render(p.Pages, "conversation.html", "Chat", transcript)
}

func (p *pages) send(r *web.Request) error {
	exchange, err := web.Run(r, p.chat.Send)
	if err != nil {
		return err
	}
	// The query makes it another address, so that the browser loads it instead of only scrolling.
	return r.Redirect(r.URL.Path + "?sent=" + exchange.ID.String() + "#latest")
}

func (p *pages) deleteConversation(r *web.Request) error {
	if _, err := web.Run(r, p.chat.Delete); err != nil {
		return err
	}
	return r.Done(r.Base()+"/chat", "The conversation is deleted.")
}

func (p *pages) list(r *web.Request) error {
	list, err := web.Run(r, p.agents.List)
	if err != nil {
		return err
	}
	return r.Render(p.Pages, "agents.html", "Agents", map[string]any{"List": list, "New": agents.Defaults()})
}

func (p *pages) create(r *web.Request) error {
	// A form sends nothing for a list with no box ticked.
	args := schemas.CreateAgentArgs{AgentFields: schemas.AgentFields{Tools: []string{}}}
	if err := r.Decode(&args); err != nil {
		return err
	}
	agent, err := p.agents.Create(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Done(r.URL.Path+"/"+agent.ID.String(), "Created.")
}

func (p *pages) agent(r *web.Request) error {
	agent, err := web.Run(r, p.agents.Get)
	if err != nil {
		return err
	}
	runs, err := web.Run(r, p.agents.Runs)
	if err != nil {
		return err
	}
	return r.Render(p.Pages, "agent.html", agent.Name, map[string]any{"Agent": agent, "Runs": runs})
}

func (p *pages) changeAgent(r *web.Request) error {
	switch r.PostFormValue("action") {
	case "run":
		run, err := web.Run(r, p.agents.Trigger)
		if err != nil {
			return err
		}
		return r.Redirect(r.Base() + "/agents/runs/" + run.ID.String())
	case "delete":
		if _, err := web.Run(r, p.agents.Delete); err != nil {
			return err
		}
		return r.Done(r.Base()+"/agents", "The agent is deleted.")
	}
	args := schemas.ReplaceAgentArgs{AgentFields: schemas.AgentFields{Tools: []string{}}}
	if err := r.Decode(&args); err != nil {
		return err
	}
	agent, err := p.agents.Replace(r.Context(), r.Caller, args)
	if err != nil {
		return err
	}
	return r.Done(r.Base()+"/agents/"+agent.ID.String(), "Saved.")
}

func (p *pages) run(r *web.Request) error {
	run, err := web.Run(r, p.agents.WholeRun)
	if err := elsewhere(r, run.WorkspaceID, err); err != nil {
		return err
	}
	return r.Render(p.Pages, "run.html", "Run", run)
}

func (p *pages) cancel(r *web.Request) error {
	if _, err := web.Run(r, p.agents.Cancel); err != nil {
		return err
	}
	return r.Redirect(r.URL.Path)
}

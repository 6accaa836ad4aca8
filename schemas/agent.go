package schemas

import "time"

// Agent is a standing job description for the LLM.
type Agent struct {
	ID           ID     `json:"id"`
	WorkspaceID  ID     `json:"workspace_id"`
	Name         string `json:"name"`
	Instructions string `json:"instructions"`
	// Tools are the toolsets that it may use.
	Tools      []string  `json:"tools"`
	MaxSteps   int       `json:"max_steps"`
	MaxSeconds int       `json:"max_seconds"`
	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`
}

// AgentArgs name an agent.
type AgentArgs struct {
	Agent       string `json:"agent" validate:"notblank,max=200" doc:"The agent's name or id."`
	WorkspaceID string `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
}

// AgentFields describe an agent.
type AgentFields struct {
	Name         string   `json:"name" validate:"notblank,max=100"`
	Instructions string   `json:"instructions" validate:"notblank,max=20000" doc:"What it is to do on each run."`
	Tools        []string `json:"tools,omitempty" validate:"max=3,dive,oneof=memory vault hub" doc:"The toolsets that it may use. Default: memory."`
	MaxSteps     *int     `json:"max_steps,omitempty" validate:"omitnil,min=1,max=200" doc:"How many replies and tool calls a run may have. Default: 30."`
	MaxSeconds   *int     `json:"max_seconds,omitempty" validate:"omitnil,min=1,max=3600" doc:"How long a run may work. Default: 300."`
}

// CreateAgentArgs are the arguments of create_agent.
type CreateAgentArgs struct {
	WorkspaceID string `json:"workspace_id,omitempty" validate:"max=200" doc:"Workspace id or name. Default: the selected one."`
	AgentFields
}

// ReplaceAgentArgs describe an agent anew.
type ReplaceAgentArgs struct {
	AgentArgs
	AgentFields
}

// AgentList is the result of list_agents. Each agent's instructions are cut short.
type AgentList struct {
	Agents     []Agent `json:"agents"`
	NextBefore ID      `json:"next_before,omitzero"`
}

// RunStatus says how far a run is.
type RunStatus string

// The statuses of a run. The last three are final.
const (
	RunQueued    RunStatus = "queued"
	RunRunning   RunStatus = "running"
	RunCompleted RunStatus = "completed"
	RunFailed    RunStatus = "failed"
	RunCancelled RunStatus = "cancelled"
)

// Open reports whether the run has yet to end.
func (s RunStatus) Open() bool { return s == RunQueued || s == RunRunning }

// Run is one piece of an agent's work.
type Run struct {
	ID          ID        `json:"id"`
	WorkspaceID ID        `json:"workspace_id"`
	AgentID     ID        `json:"agent_id"`
	Status      RunStatus `json:"status"`
	StartedBy   string    `json:"started_by"`
	// Tools are the agent's toolsets that whoever started the run had too.
	Tools  []string `json:"tools"`
	Input  string   `json:"input,omitempty"`
	Output string   `json:"output,omitempty"`
	// Reason says why the run failed, or why its text is gone.
	Reason    string    `json:"reason,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}

// StepState says how far a step is.
type StepState string

// The states of a step. A reply is always done.
const (
	StepPending StepState = "pending"
	StepStarted StepState = "started"
	StepDone    StepState = "done"
	StepFailed  StepState = "failed"
)

// Step is a reply of the LLM, or one of the tool calls that follow it.
type Step struct {
	Number int       `json:"number"`
	State  StepState `json:"state"`
	// Tool and Arguments are empty for a reply.
	Tool      string `json:"tool,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	// Text is what the LLM said, or what the tool returned.
	Text string `json:"text"`
	// CallID is the LLM's name for a tool call.
	CallID string `json:"-"`
	// Original is a reply that calls tools, as the LLM's endpoint gave it and wants it back.
	Original string `json:"-"`
}

// TriggerArgs are the arguments of trigger_agent.
type TriggerArgs struct {
	AgentArgs
	Input string `json:"input,omitempty" validate:"max=20000" doc:"The task for this run, if the agent's instructions do not say it all."`
}

// RunArgs name a run.
type RunArgs struct {
	RunID string `json:"run_id" validate:"notblank,id" doc:"The id from trigger_agent."`
}

// ReadRunArgs are the arguments of get_agent_run.
type ReadRunArgs struct {
	RunArgs
	After int `json:"after,omitempty" validate:"min=0" doc:"Only the steps after this number: the next_after of the page before."`
}

// RunDetail is the result of get_agent_run.
type RunDetail struct {
	Run
	Steps     []Step `json:"steps"`
	NextAfter int    `json:"next_after,omitempty"`
}

// ListRunsArgs are the arguments of list_agent_runs.
type ListRunsArgs struct {
	AgentArgs
	Before string `json:"before,omitempty" validate:"omitempty,id" doc:"The next_before of the page before."`
}

// RunList is the result of list_agent_runs. Its runs have no output, and only for a person the start of their input.
type RunList struct {
	Runs       []Run `json:"runs"`
	NextBefore ID    `json:"next_before,omitzero"`
}

// AgentRunJob works on a run.
type AgentRunJob struct {
	RunID ID `json:"run_id"`
}

// AgentQueue keeps runs, which wait on outside services, apart from other jobs.
const AgentQueue = "agents"

// Kind names the job in the queue.
func (AgentRunJob) Kind() string { return "agent_run" }

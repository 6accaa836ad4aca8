package main

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"gyrus/engine"
	"gyrus/engine/accounts"
	"gyrus/engine/chat"
	"gyrus/engine/documents"
	"gyrus/engine/hub"
	"gyrus/engine/mirror"
	"gyrus/engine/objects"
	"gyrus/engine/review"
	"gyrus/engine/sessions"
	"gyrus/engine/transfer"
	"gyrus/engine/upkeep"
	"gyrus/engine/vault"
	"gyrus/internal/llm"
	"gyrus/internal/metrics"
	"gyrus/internal/models"
	"gyrus/internal/store"
	"gyrus/retrieval"
	"gyrus/schemas"
)

// app holds the parts of Gyrus. Every command builds the same ones, so a change
// has the same effects whether the server or the command line makes it.
type app struct {
	settings
	log     *slog.Logger
	metrics *metrics.Metrics
	closers []func()

	// models is nil for a command that neither writes nor searches memories, and llm without GYRUS_LLM_URL.
	models *models.Set
	llm    *llm.Client
	stores stores
	engine *engine.Engine

	// The subjects that have commands of their own.
	accounts  *accounts.Accounts
	review    *review.Service
	sessions  *sessions.Service
	upkeep    *upkeep.Service
	chat      *chat.Chat
	vault     *vault.Vault
	documents *documents.Library
	objects   *objects.Graph
	transfer  *transfer.Service
	// hub is nil outside `gyrus serve`.
	hub *hub.Hub

	// owner is who the command line acts as: whoever can open the database has every right to it.
	owner schemas.Caller
}

func newApp(s settings) *app { return &app{settings: s, log: s.logger()} }

// onClose adds a step to close, which runs them last to first.
func (a *app) onClose(step func()) { a.closers = append(a.closers, step) }

func (a *app) close() {
	for _, step := range slices.Backward(a.closers) {
		step()
	}
}

// open connects to the database, creating it if there is none, and builds the parts.
func (a *app) open(ctx context.Context) error {
	db, err := a.openDatabase(ctx)
	if err != nil {
		return err
	}
	if a.llm, err = llm.New(llm.Config{URL: a.LLMURL, Key: a.LLMKey, Model: a.LLMModel}); err != nil {
		return err
	}
	a.metrics = metrics.New()
	if err := a.buildEngine(ctx, db); err != nil {
		return err
	}
	a.buildSubjects()
	owner, err := a.engine.Owner(ctx)
	a.owner = owner.AsPerson()
	return err
}

// buildEngine builds the engine, on Qdrant and Neo4j if they are set. Neither has to be up.
func (a *app) buildEngine(ctx context.Context, db *store.DB) error {
	a.engine = engine.New(engine.Config{
		DB: db, Metrics: a.metrics, Index: retrieval.NewLocal(db, a.IndexBudget<<20), PublicURL: a.publicAddress(), Log: a.log,
	})
	if a.models != nil {
		a.engine.Models = a.models
	}

	scale := &a.Scale
	if scale.QdrantURL == "" && scale.Neo4jURL == "" {
		return nil
	}
	if scale.StoreTimeout <= 0 || scale.QdrantFallback <= 0 {
		return errors.New("GYRUS_STORE_TIMEOUT and GYRUS_QDRANT_FALLBACK must be above 0")
	}
	installation, err := db.Installation(ctx)
	if err != nil {
		return err
	}
	shared := mirror.Config{DB: db, Log: a.log, Timeout: scale.StoreTimeout}
	if scale.QdrantURL != "" {
		if a.engine.Index, err = a.openQdrant(shared, installation); err != nil {
			return err
		}
	}
	if scale.Neo4jURL != "" {
		if a.engine.Graph, err = a.openNeo4j(shared, installation); err != nil {
			return err
		}
	}
	a.engine.Mirrors, err = mirror.NewSet(db, a.stores.mirrors)
	return err
}

func (a *app) buildSubjects() {
	e := a.engine
	a.accounts = accounts.New(e)
	a.review = review.New(e)
	a.upkeep = upkeep.New(e, a.llm)
	a.sessions = sessions.New(e, a.llm != nil)
	a.chat = chat.New(e, a.llm)

	a.vault = vault.New(e)
	a.documents = documents.New(e)
	a.objects = objects.New(e)
	a.transfer = transfer.New(e, a.objects)
}

// buildHub builds the part that calls outside servers.
func (a *app) buildHub(config hub.Config) {
	a.hub, a.engine.ToolServers = hub.New(a.engine, config), config.Pool
}

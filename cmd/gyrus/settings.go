package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"gyrus/internal/models"
)

// settings apply to every command. Those that few people need are hidden from
// --help; docs/settings.md lists them all.
type settings struct {
	Data        string `env:"GYRUS_DATA" type:"path" placeholder:"DIR" help:"The data folder. Default: ~/.local/share/gyrus."`
	DatabaseURL string `env:"GYRUS_DATABASE_URL" placeholder:"URL" help:"Use this Postgres instead of a private one."`
	JSON        bool   `help:"Print the result as JSON."`

	PublicURL   string     `env:"GYRUS_PUBLIC_URL" hidden:"" help:"Where people and clients reach the server, if that is not its own address, such as https://memory.example.com."`
	LogLevel    slog.Level `env:"GYRUS_LOG_LEVEL" hidden:"" default:"info" help:"debug, info, warn or error."`
	LogFormat   string     `env:"GYRUS_LOG_FORMAT" hidden:"" default:"text" enum:"text,json" help:"text or json."`
	IndexBudget int64      `env:"GYRUS_INDEX_BUDGET_MB" name:"index-budget-mb" hidden:"" default:"1024" help:"Megabytes that the in-process index may hold before it drops the least recently used workspace."`

	ModelCache    string `env:"GYRUS_MODEL_CACHE" hidden:"" type:"path" help:"Where downloaded models are kept. Default: gyrus/models in the user's cache folder."`
	Embedder      string `env:"GYRUS_EMBEDDER" hidden:"" help:"The embedding model: a Hugging Face name, a folder, or a model at GYRUS_EMBEDDINGS_URL."`
	NLI           string `env:"GYRUS_NLI" hidden:"" help:"A copy of the judge's base model, cross-encoder/nli-deberta-v3-xsmall: a folder or a Hugging Face name. Any other model is refused."`
	SecondNLI     string `env:"GYRUS_SECOND_NLI" hidden:"" help:"The same for the second judge's, MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli."`
	EmbeddingsURL string `env:"GYRUS_EMBEDDINGS_URL" hidden:"" help:"The base of an OpenAI-compatible API to embed with, such as http://localhost:11434/v1."`
	EmbeddingsKey string `env:"GYRUS_EMBEDDINGS_KEY" hidden:"" help:"The key of the API at GYRUS_EMBEDDINGS_URL."`

	LLMURL   string `env:"GYRUS_LLM_URL" name:"llm-url" hidden:"" help:"The base of an OpenAI-compatible API, for richer extraction, briefing prose, chat and agents."`
	LLMKey   string `env:"GYRUS_LLM_KEY" name:"llm-key" hidden:"" help:"The key of the API at GYRUS_LLM_URL."`
	LLMModel string `env:"GYRUS_LLM_MODEL" name:"llm-model" hidden:"" help:"The model to ask at GYRUS_LLM_URL."`

	AllowPrivateNetworks bool `env:"GYRUS_ALLOW_PRIVATE_NETWORKS" hidden:"" help:"Let addresses that users and clients supply (outside MCP servers, web pages, OAuth client documents) be private, loopback or link-local."`

	Scale scaleSettings `embed:""`
}

// AfterApply is called by the parser. It checks the settings and fills in the defaults that depend on the machine.
func (s *settings) AfterApply() error {
	if s.Data == "" {
		base := os.Getenv("XDG_DATA_HOME")
		if base == "" {
			home, err := os.UserHomeDir()
			if err != nil {
				return errors.New("there is no home folder to keep data in; set GYRUS_DATA")
			}
			base = filepath.Join(home, ".local", "share")
		}
		s.Data = filepath.Join(base, "gyrus")
	}
	if s.PublicURL = strings.TrimRight(s.PublicURL, "/"); s.PublicURL != "" {
		u, err := url.Parse(s.PublicURL)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || s.PublicURL != u.Scheme+"://"+u.Host {
			return fmt.Errorf("GYRUS_PUBLIC_URL must be a scheme and a host with no path, such as https://memory.example.com, not %q", s.PublicURL)
		}
	}
	if s.LLMURL != "" && s.LLMModel == "" {
		return errors.New("GYRUS_LLM_URL needs GYRUS_LLM_MODEL")
	}
	if s.EmbeddingsURL != "" && s.Embedder == "" {
		return errors.New("GYRUS_EMBEDDINGS_URL needs GYRUS_EMBEDDER, the name of a model there")
	}
	return nil
}

func (s *settings) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: s.LogLevel}
	if s.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func (s *settings) modelConfig(log *slog.Logger) models.Config {
	return models.Config{
		CacheDir: s.ModelCache, Embedder: s.Embedder, NLI: s.NLI, SecondNLI: s.SecondNLI,
		EmbeddingsURL: s.EmbeddingsURL, EmbeddingsKey: s.EmbeddingsKey, Progress: os.Stderr, Log: log,
	}
}

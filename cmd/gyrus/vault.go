package main

import (
	"context"

	"gyrus/web/library"
)

func (s *server) wireVault(context.Context) error {
	s.mcp.AddVault(s.vault)
	s.mcp.AddDocuments(s.documents)
	s.mcp.AddObjects(s.objects)
	s.rest.AddVault(s.vault)
	s.rest.AddDocuments(s.documents)
	s.rest.AddObjects(s.objects)
	library.Register(s.site, s.vault, s.documents)
	return nil
}

package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gyrus/internal/auth"
	"gyrus/internal/store"
	"gyrus/internal/validate"
	"gyrus/schemas"
)

const keyPrefix = "gyr_"

// Authenticate returns the credential that a token opens for a resource, or fails with Unauthorized.
func (e *Engine) Authenticate(ctx context.Context, token, resource string) (schemas.Credential, error) {
	if token == "" {
		return schemas.Credential{}, schemas.Errorf(schemas.Unauthorized, "send a key as `Authorization: Bearer KEY`; `gyrus key create --name NAME` makes one")
	}
	credential, err := e.DB.CredentialByToken(ctx, auth.Hash(token), resource, e.Now())
	if schemas.CodeOf(err) == schemas.NotFound {
		err = schemas.Errorf(schemas.Unauthorized, "the credential is unknown, expired or revoked")
	}
	return credential, err
}

// onlyPeople refuses agents, which could otherwise widen their own access.
func onlyPeople(caller schemas.Caller) error {
	if !caller.Person {
		return schemas.Errorf(schemas.Forbidden, "only a person can manage keys")
	}
	return nil
}

// CreateKey makes an API key that acts for the calling person.
func (e *Engine) CreateKey(ctx context.Context, caller schemas.Caller, args schemas.CreateKeyArgs) (schemas.NewKey, error) {
	return e.createKey(ctx, caller, schemas.APIKey, args)
}

// CreatePersonKey makes the key by which the command line acts as the calling person. It is kept from the MCP endpoint.
func (e *Engine) CreatePersonKey(ctx context.Context, caller schemas.Caller) (schemas.NewKey, error) {
	return e.createKey(ctx, caller, schemas.PersonKey, schemas.CreateKeyArgs{Name: caller.Name, Access: schemas.Manage, Tools: schemas.Toolsets})
}

func (e *Engine) createKey(ctx context.Context, caller schemas.Caller, kind schemas.CredentialKind, args schemas.CreateKeyArgs) (schemas.NewKey, error) {
	if err := cmp.Or(onlyPeople(caller), validate.Struct(args)); err != nil {
		return schemas.NewKey{}, err
	}
	secret := auth.NewSecret(keyPrefix)
	key := schemas.NewKey{Key: secret, Credential: schemas.Credential{
		ID: schemas.NewID(), UserID: caller.UserID, Kind: kind, MCPOff: kind == schemas.PersonKey, Name: strings.TrimSpace(args.Name),
		Hint: secret[:len(keyPrefix)+4], Level: cmp.Or(args.Access, schemas.Write),
		Toolsets: slices.Compact(slices.Sorted(slices.Values(args.Tools))), NoRateLimit: args.NoRateLimit, CreatedAt: e.Now(),
	}}
	if len(key.Toolsets) == 0 {
		key.Toolsets = []string{"memory"}
	}
	for _, name := range args.Workspaces {
		workspace, err := e.Authorize(ctx, caller, name, schemas.Read)
		if err != nil {
			return schemas.NewKey{}, err
		}
		key.Workspaces = append(key.Workspaces, workspace.ID)
	}
	return key, e.DB.InTx(ctx, func(q store.Queries) error {
		if err := q.CreateCredential(ctx, key.Credential); err != nil {
			return err
		}
		return q.CreateToken(ctx, store.Token{Hash: auth.Hash(secret), CredentialID: key.ID})
	})
}

// Credentials lists the calling person's API keys or OAuth grants, revoked ones too.
func (e *Engine) Credentials(ctx context.Context, caller schemas.Caller, kind schemas.CredentialKind) ([]schemas.Credential, error) {
	if err := onlyPeople(caller); err != nil {
		return nil, err
	}
	return e.DB.Credentials(ctx, caller.UserID, kind)
}

// Revoke ends one of the calling person's keys or grants, from the next request on.
func (e *Engine) Revoke(ctx context.Context, caller schemas.Caller, id schemas.ID) (schemas.Credential, error) {
	if err := onlyPeople(caller); err != nil {
		return schemas.Credential{}, err
	}
	return e.DB.RevokeCredential(ctx, caller.UserID, id, e.Now())
}

// SwitchMCP lets one of the calling person's keys use the MCP endpoint, or stops it.
func (e *Engine) SwitchMCP(ctx context.Context, caller schemas.Caller, id schemas.ID, on bool) (schemas.Credential, error) {
	if err := onlyPeople(caller); err != nil {
		return schemas.Credential{}, err
	}
	return e.DB.SwitchMCP(ctx, caller.UserID, id, !on)
}

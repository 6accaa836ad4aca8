package auth

import (
	"context"

	"gyrus/schemas"
)

type credentialKey struct{}

// WithCredential returns a context that carries an authenticated credential.
func WithCredential(ctx context.Context, credential schemas.Credential) context.Context {
	return context.WithValue(ctx, credentialKey{}, credential)
}

// CredentialFrom returns the context's credential. Without one it is the zero value, which reaches nothing.
func CredentialFrom(ctx context.Context) schemas.Credential {
	credential, _ := ctx.Value(credentialKey{}).(schemas.Credential)
	return credential
}

package store

import (
	"context"
	"fmt"
)

// Exists reports whether Gyrus has ever made its tables in a database. It changes nothing.
func Exists(ctx context.Context, databaseURL string) (exists bool, _ error) {
	db, err := connect(ctx, databaseURL)
	if err != nil {
		return false, err
	}
	defer db.Close()
	if err := db.QueryRow(ctx, `SELECT to_regclass('gyrus_migrations') IS NOT NULL`).Scan(&exists); err != nil {
		return false, fmt.Errorf("look for Gyrus's tables: %w", err)
	}
	return exists, nil
}

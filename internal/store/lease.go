package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gyrus/schemas"
)

// A lease is a row that gives one worker, in any process, the sole right to some work for a time.
// Unlike a lock it holds no connection or transaction, so the work may call the models or the network.

// LeaseTerm is how long a worker that died keeps others from its work.
const LeaseTerm = 15 * time.Second

// ErrLeased means that another worker has the lease.
var ErrLeased = errors.New("another worker has the lease")

// KeepLease runs work under a lease that was just taken, and then gives the lease up. It cancels the work if the lease is lost.
// renew makes the lease last for a time from now.
func KeepLease(ctx context.Context, renew func(context.Context, time.Duration) error, work func(context.Context) error) error {
	held, cancel := context.WithCancel(ctx)
	defer cancel()
	renewing := make(chan struct{})
	go func() {
		defer close(renewing)
		defer cancel()
		for held.Err() == nil {
			select {
			case <-time.After(LeaseTerm / 3):
				// A renewal is not cut short when the work ends, or it could take effect after the release.
				if renewWithin(ctx, renew, LeaseTerm) != nil {
					return
				}
			case <-held.Done():
			}
		}
	}()
	defer func() {
		cancel()
		<-renewing
		_ = renewWithin(context.WithoutCancel(ctx), renew, 0) // Otherwise it lapses.
	}()
	return work(held)
}

// renewWithin gives a renewal as long as the lease is sure to last.
func renewWithin(ctx context.Context, renew func(context.Context, time.Duration) error, term time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, LeaseTerm*2/3)
	defer cancel()
	return renew(ctx, term)
}

// WithBackfillLease runs work unless another process or job is backfilling.
func (db *DB) WithBackfillLease(ctx context.Context, work func(context.Context) error) error {
	token := schemas.NewID()
	taken, err := db.Exec(ctx, `UPDATE installation SET backfill_lease = $1, backfill_leased_until = now() + $2
		WHERE backfill_leased_until <= now()`, token, LeaseTerm)
	if err != nil {
		return fmt.Errorf("taking the backfill's lease: %w", err)
	}
	if taken.RowsAffected() == 0 {
		return nil
	}
	return KeepLease(ctx, func(ctx context.Context, term time.Duration) error {
		renewed, err := db.Exec(ctx, `UPDATE installation SET backfill_leased_until = now() + $2 WHERE backfill_lease = $1`, token, term)
		if err == nil && renewed.RowsAffected() == 0 {
			return ErrLeased
		}
		return err
	}, work)
}

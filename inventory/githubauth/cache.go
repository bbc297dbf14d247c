package githubauth

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/invgen/invgen/inventory"
)

const (
	// minPause follows a refusal or a failure. GitHub locks out a user whose
	// bad credentials are repeated.
	minPause = 30 * time.Second
	// maxPause is GitHub's longest rate-limit window.
	maxPause = time.Hour
	// maxStale is how long past their TTL scopes stand in while lookups fail.
	maxStale = time.Hour
)

// A digest names a token without holding it.
type digest [sha256.Size]byte

func digestOf(token Token) digest {
	var buf [64]byte // keeps the copy of a token of usual length off the heap
	return sha256.Sum256(append(buf[:0], token.Secret()...))
}

// subject tells callers apart in the audit log and for their rates, since
// asking GitHub who they are would cost a request.
func (d digest) subject() string { return "token:" + hex.EncodeToString(d[:8]) }

// An entry is what is known of one token.
type entry struct {
	grant     *inventory.Grant // nil if the scopes are unknown; shared by requests
	refused   bool
	refreshAt time.Time // GitHub is not asked again before this
	forgetAt  time.Time // grant is not used after this
}

func (e entry) outcome(now time.Time) (*inventory.Grant, error) {
	switch {
	case e.refused:
		return nil, ErrRefusedToken
	case now.Before(e.forgetAt):
		return e.grant, nil
	}
	return nil, nil
}

// A scopeCache decides when GitHub is asked. Entries expire as they are read,
// so it needs no goroutine to sweep them.
type scopeCache struct {
	github  prober
	logger  *slog.Logger
	ttl     time.Duration
	entries *lru.Cache[digest, entry]
	flights singleflight.Group
}

// grant returns the token's scopes, or nil if they are unknown.
func (c *scopeCache) grant(ctx context.Context, key digest, token Token) (*inventory.Grant, error) {
	now := time.Now()
	if e, ok := c.entries.Get(key); ok && now.Before(e.refreshAt) {
		return e.outcome(now)
	}
	return c.await(ctx, key, token)
}

// await joins the token's lookup, starting it if there is none.
func (c *scopeCache) await(ctx context.Context, key digest, token Token) (*inventory.Grant, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	flight := c.flights.DoChan(string(key[:]), func() (any, error) {
		// Others may be waiting, so the lookup outlives the caller that began it.
		return c.refresh(context.WithoutCancel(ctx), key, token), nil
	})
	select {
	case result := <-flight:
		return result.Val.(entry).outcome(time.Now())
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *scopeCache) refresh(ctx context.Context, key digest, token Token) entry {
	last, _ := c.entries.Peek(key)
	if time.Now().Before(last.refreshAt) {
		return last // another flight landed after this caller missed
	}

	grant, err := c.github.probe(ctx, token)
	if grant != nil {
		grant.Subject = key.subject()
	}
	now := time.Now()
	var next entry
	switch {
	case err == nil:
		next = entry{grant: grant, refreshAt: now.Add(c.ttl), forgetAt: now.Add(c.ttl).Add(maxStale)}
	case errors.Is(err, ErrRefusedToken):
		next = entry{refused: true, refreshAt: now.Add(minPause)}
	default:
		pause := minPause
		if status, ok := errors.AsType[*statusError](err); ok {
			pause = min(max(status.wait, minPause), maxPause)
		}
		next = entry{grant: last.grant, refreshAt: now.Add(pause), forgetAt: last.forgetAt}
		c.logger.WarnContext(ctx, "cannot look up the scopes of a GitHub token",
			"token_sha256", hex.EncodeToString(key[:4]),
			// A transport or a proxy may quote the request in its error.
			"error", strings.ReplaceAll(err.Error(), token.Secret(), redacted),
			"using_last_known", next.grant != nil && now.Before(next.forgetAt),
			"retry_in", pause)
	}
	c.entries.Add(key, next)
	return next
}

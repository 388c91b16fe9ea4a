-- Each `doc` is one record of bot/store/records.py as JSON. The other columns are for finding it.

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Never reused, so an old button finds nothing.
    guild INTEGER NOT NULL,
    scope INTEGER NOT NULL,  -- A channel or category, or 0 for the rest of the server.
    wake_at INTEGER,
    doc BLOB NOT NULL,
    UNIQUE (guild, scope)
);
CREATE INDEX campaigns_by_wake ON campaigns (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE characters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    name TEXT NOT NULL,
    owner INTEGER NOT NULL,
    hidden INTEGER NOT NULL,
    chosen INTEGER NOT NULL,
    doc BLOB NOT NULL
);
CREATE INDEX characters_by_campaign ON characters (campaign);

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    action INTEGER NOT NULL,
    character INTEGER NOT NULL,
    audience INTEGER NOT NULL,  -- 0 everyone, -1 GMs, or a user, who sees it with the GMs.
    undone INTEGER NOT NULL DEFAULT 0,
    doc BLOB NOT NULL
);
CREATE INDEX history_by_action ON history (campaign, action);

CREATE TABLE actions (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number INTEGER NOT NULL,
    person INTEGER NOT NULL,
    doc BLOB NOT NULL,
    UNIQUE (campaign, number)
);

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    address INTEGER NOT NULL,
    pending INTEGER NOT NULL,  -- Discord has yet to get this version.
    asking INTEGER NOT NULL,  -- It is kept, once sent, to be edited into its result.
    doc BLOB NOT NULL
);
CREATE INDEX outbox_by_address ON outbox (address) WHERE pending;
CREATE INDEX outbox_by_campaign ON outbox (campaign);

-- Addresses that refuse our posts. A row also means that the GM has been told.
CREATE TABLE refusals (
    address INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    gone INTEGER NOT NULL,
    tries INTEGER NOT NULL
);
CREATE INDEX refusals_by_guild ON refusals (guild);

CREATE TABLE homebrew (
    guild INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    doc BLOB NOT NULL,
    UNIQUE (guild, tag)
);

-- What a button needs and its id cannot hold, such as a file that awaits its Import.
CREATE TABLE drafts (
    token INTEGER NOT NULL UNIQUE,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    person INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    doc BLOB NOT NULL
);
CREATE INDEX drafts_by_campaign ON drafts (campaign);
CREATE INDEX drafts_by_expiry ON drafts (expires_at);

CREATE TABLE departures (guild INTEGER PRIMARY KEY, erase_at INTEGER NOT NULL);

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

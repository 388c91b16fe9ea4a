-- Format 2 adds fields to the records, each with a default under which an older record means what
-- it meant. The new number keeps an older release from opening the file and dropping them.

-- A campaign's one message that keeps itself current.
CREATE TABLE boards (
    campaign INTEGER PRIMARY KEY REFERENCES campaigns ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    message INTEGER NOT NULL,  -- 0 until it has been posted.
    nonce INTEGER NOT NULL,
    shown BLOB NOT NULL,  -- A hash of what the message shows.
    edited_at INTEGER NOT NULL,
    check_at INTEGER  -- When it may next differ from what the players can see.
);
CREATE INDEX boards_by_check ON boards (check_at) WHERE check_at IS NOT NULL;

-- For each campaign, the time since a person last acted, and the last long such time before it.
CREATE TABLE stretches (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    ended INTEGER NOT NULL,
    doc BLOB NOT NULL,
    PRIMARY KEY (campaign, ended)
) WITHOUT ROWID;

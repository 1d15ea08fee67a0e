-- Written by `just schemas` from the migrations. Do not edit it.
CREATE TABLE agui_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT agui_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE attachments (
	id TEXT NOT NULL,
	owner TEXT NOT NULL,
	filename TEXT NOT NULL,
	media_type TEXT NOT NULL,
	problem TEXT,
	size BIGINT NOT NULL,
	pages BIGINT,
	keep_until BIGINT,
	as_media BOOLEAN NOT NULL, note TEXT, reader BIGINT DEFAULT '0' NOT NULL, stored BIGINT DEFAULT '0' NOT NULL, link_key TEXT,
	CONSTRAINT attachments_key PRIMARY KEY (id)
);
CREATE INDEX attachments_by_expiry ON attachments (keep_until);
CREATE INDEX attachments_by_owner ON attachments (owner, keep_until);
CREATE TABLE audit (
	id INTEGER NOT NULL,
	at BIGINT NOT NULL,
	thread_id TEXT NOT NULL,
	run_id TEXT,
	agent TEXT NOT NULL,
	owner TEXT NOT NULL,
	call_id TEXT,
	tool TEXT,
	action TEXT NOT NULL,
	user TEXT,
	args TEXT,
	detail TEXT, root_agent TEXT, tenant TEXT DEFAULT '' NOT NULL, words TEXT, new_args BOOLEAN DEFAULT 0 NOT NULL, erased BOOLEAN DEFAULT 0 NOT NULL,
	CONSTRAINT audit_key PRIMARY KEY (id)
);
CREATE INDEX audit_by_owner ON audit (owner, id);
CREATE INDEX audit_by_thread ON audit (thread_id, id);
CREATE TABLE outbox (
	id TEXT NOT NULL,
	target TEXT NOT NULL,
	body TEXT NOT NULL,
	created_at BIGINT NOT NULL,
	due BIGINT NOT NULL,
	attempts BIGINT NOT NULL, topic TEXT DEFAULT '' NOT NULL, position BIGINT DEFAULT '0' NOT NULL, owner TEXT DEFAULT '' NOT NULL,
	CONSTRAINT outbox_key PRIMARY KEY (id)
);
CREATE INDEX outbox_by_due ON outbox (target, due, id);
CREATE TABLE rates (
	name TEXT NOT NULL,
	until BIGINT NOT NULL,
	used BIGINT NOT NULL,
	CONSTRAINT rates_key PRIMARY KEY (name)
);
CREATE TABLE threads (
	id TEXT NOT NULL,
	agent TEXT NOT NULL,
	owner TEXT NOT NULL,
	title TEXT NOT NULL,
	status TEXT NOT NULL,
	run TEXT,
	root TEXT,
	archived BOOLEAN NOT NULL,
	objective BOOLEAN NOT NULL,
	created_at BIGINT NOT NULL,
	updated_at BIGINT NOT NULL,
	epoch BIGINT NOT NULL,
	leaf BIGINT NOT NULL,
	counter BIGINT NOT NULL,
	seq BIGINT NOT NULL,
	floor BIGINT NOT NULL,
	actor TEXT NOT NULL,
	tally TEXT,
	grants TEXT NOT NULL,
	usage TEXT NOT NULL,
	setup TEXT NOT NULL,
	restored_at BIGINT, stored BIGINT DEFAULT '0' NOT NULL, state_version BIGINT DEFAULT '0' NOT NULL, state_seen BIGINT DEFAULT '0' NOT NULL, interrupt_clock BIGINT DEFAULT '0' NOT NULL, tenant TEXT DEFAULT '' NOT NULL, hidden BOOLEAN DEFAULT 0 NOT NULL, dollars FLOAT DEFAULT '0' NOT NULL, unpriced BIGINT DEFAULT '0' NOT NULL, has_background BOOLEAN DEFAULT 0 NOT NULL, last_run TEXT, uncounted BIGINT DEFAULT '0' NOT NULL,
	CONSTRAINT threads_key PRIMARY KEY (id),
	CONSTRAINT threads_root_exists FOREIGN KEY(root) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX running_threads ON threads (owner, status) WHERE status = 'running' AND root IS NULL;
CREATE INDEX threads_by_root ON threads (root) WHERE root IS NOT NULL;
CREATE TABLE attachment_contents (
	id TEXT NOT NULL,
	text TEXT NOT NULL,
	data BLOB NOT NULL,
	CONSTRAINT attachment_contents_key PRIMARY KEY (id),
	CONSTRAINT attachment_contents_id_exists FOREIGN KEY(id) REFERENCES attachments (id) ON DELETE CASCADE
);
CREATE TABLE calls (
	id TEXT NOT NULL,
	thread_id TEXT NOT NULL,
	node BIGINT NOT NULL,
	position BIGINT NOT NULL,
	name TEXT NOT NULL,
	state TEXT NOT NULL,
	signature TEXT NOT NULL,
	effect TEXT NOT NULL,
	interrupt_id TEXT,
	open BOOLEAN NOT NULL,
	edited BOOLEAN NOT NULL,
	requester TEXT NOT NULL,
	requirement TEXT,
	predicted TEXT,
	args TEXT NOT NULL, restored_at BIGINT, remote TEXT, due BIGINT, handover TEXT, inquiry TEXT, background BOOLEAN DEFAULT 0 NOT NULL, callbacks TEXT,
	CONSTRAINT calls_key PRIMARY KEY (id),
	CONSTRAINT calls_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX calls_by_thread ON calls (thread_id, open);
CREATE TABLE documents (
	id TEXT NOT NULL,
	thread_id TEXT,
	agent TEXT NOT NULL,
	owner TEXT,
	title TEXT NOT NULL,
	length BIGINT NOT NULL,
	created_at BIGINT NOT NULL,
	updated_at BIGINT NOT NULL,
	content TEXT NOT NULL, tenant TEXT DEFAULT '' NOT NULL, author TEXT,
	CONSTRAINT documents_key PRIMARY KEY (id),
	CONSTRAINT documents_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX documents_by_owner ON documents (owner, updated_at, id);
CREATE INDEX documents_by_thread_id ON documents (thread_id, updated_at, id);
CREATE TABLE events (
	thread_id TEXT NOT NULL,
	seq BIGINT NOT NULL,
	run TEXT NOT NULL,
	type TEXT NOT NULL,
	data TEXT NOT NULL,
	CONSTRAINT events_key PRIMARY KEY (thread_id, seq),
	CONSTRAINT events_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
CREATE TABLE inbox (
	thread_id TEXT NOT NULL,
	"key" BIGINT NOT NULL,
	parent BIGINT NOT NULL,
	created_at BIGINT NOT NULL,
	id TEXT NOT NULL,
	role TEXT NOT NULL,
	digest TEXT NOT NULL,
	via_agui BOOLEAN NOT NULL,
	failed BOOLEAN NOT NULL,
	wake BOOLEAN NOT NULL,
	summary TEXT,
	data TEXT NOT NULL,
	hidden TEXT, author TEXT,
	CONSTRAINT inbox_key PRIMARY KEY (thread_id, "key"),
	CONSTRAINT inbox_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE TABLE interrupts (
	id TEXT NOT NULL,
	thread_id TEXT NOT NULL,
	call_id TEXT NOT NULL,
	agent TEXT NOT NULL,
	owner TEXT NOT NULL,
	requester TEXT NOT NULL,
	tool TEXT NOT NULL,
	role TEXT NOT NULL,
	kind TEXT NOT NULL,
	status TEXT NOT NULL,
	created_at BIGINT NOT NULL,
	deadline BIGINT,
	root TEXT,
	subagent TEXT,
	votes TEXT NOT NULL,
	answer TEXT,
	requirement TEXT NOT NULL,
	args TEXT NOT NULL,
	parameters TEXT NOT NULL, superseded_by TEXT, edited_by TEXT, args_before TEXT, opened BIGINT DEFAULT '0' NOT NULL, closed BIGINT, voted TEXT DEFAULT '[]' NOT NULL, tenant TEXT DEFAULT '' NOT NULL, background BOOLEAN DEFAULT 0 NOT NULL, notice_at BIGINT,
	CONSTRAINT interrupts_key PRIMARY KEY (id),
	CONSTRAINT interrupts_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX interrupts_by_root ON interrupts (root, status) WHERE root IS NOT NULL;
CREATE INDEX interrupts_by_thread ON interrupts (thread_id, status);
CREATE UNIQUE INDEX one_open_interrupt_for_each_call ON interrupts (call_id) WHERE status = 'open';
CREATE INDEX open_interrupts_by_deadline ON interrupts (deadline) WHERE status = 'open';
CREATE INDEX open_interrupts_by_owner ON interrupts (owner, created_at, id) WHERE status = 'open';
CREATE TABLE messages (
	thread_id TEXT NOT NULL,
	"key" BIGINT NOT NULL,
	parent BIGINT NOT NULL,
	created_at BIGINT NOT NULL,
	id TEXT NOT NULL,
	role TEXT NOT NULL,
	digest TEXT NOT NULL,
	via_agui BOOLEAN NOT NULL,
	failed BOOLEAN NOT NULL,
	wake BOOLEAN NOT NULL,
	summary TEXT,
	data TEXT NOT NULL,
	hidden TEXT, author TEXT,
	CONSTRAINT messages_key PRIMARY KEY (thread_id, "key"),
	CONSTRAINT messages_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX messages_by_id ON messages (thread_id, id);
CREATE TABLE runs (
	"key" TEXT NOT NULL,
	thread_id TEXT NOT NULL,
	id TEXT NOT NULL,
	via TEXT NOT NULL,
	fingerprint TEXT NOT NULL,
	status TEXT NOT NULL,
	legacy BOOLEAN NOT NULL,
	resumes BOOLEAN NOT NULL,
	settled BOOLEAN NOT NULL,
	reply BOOLEAN NOT NULL,
	stop BOOLEAN NOT NULL,
	resync BOOLEAN NOT NULL,
	position BIGINT NOT NULL,
	created_at BIGINT NOT NULL,
	claimed BIGINT NOT NULL,
	takeovers BIGINT NOT NULL,
	turns BIGINT NOT NULL,
	tokens BIGINT NOT NULL,
	first_seq BIGINT NOT NULL,
	base_seq BIGINT NOT NULL,
	cost FLOAT NOT NULL,
	terminal TEXT,
	user TEXT NOT NULL,
	usage TEXT NOT NULL,
	problems TEXT NOT NULL,
	base TEXT,
	request TEXT, vouched_at BIGINT DEFAULT '0' NOT NULL, dollars FLOAT DEFAULT '0' NOT NULL, unpriced BIGINT DEFAULT '0' NOT NULL, first_key BIGINT DEFAULT '0' NOT NULL, timeline TEXT DEFAULT '' NOT NULL,
	CONSTRAINT runs_key PRIMARY KEY ("key"),
	CONSTRAINT runs_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE,
	CONSTRAINT one_run_for_each_id UNIQUE (thread_id, id)
);
CREATE UNIQUE INDEX one_live_run_for_each_thread ON runs (thread_id) WHERE status = 'live';
CREATE INDEX runs_by_status ON runs (thread_id, status, position);
CREATE TABLE tasks (
	id TEXT NOT NULL,
	root TEXT NOT NULL,
	supervisor TEXT NOT NULL,
	call_id TEXT NOT NULL,
	name TEXT NOT NULL,
	agent TEXT NOT NULL,
	status TEXT NOT NULL,
	announced TEXT,
	position BIGINT NOT NULL,
	number BIGINT NOT NULL,
	depth BIGINT NOT NULL,
	unmet BIGINT NOT NULL,
	attempt BIGINT NOT NULL,
	created_at BIGINT NOT NULL,
	updated_at BIGINT NOT NULL,
	busy BOOLEAN NOT NULL,
	active BOOLEAN NOT NULL,
	settled BOOLEAN NOT NULL,
	told BOOLEAN NOT NULL,
	guarded BOOLEAN NOT NULL,
	invoked BOOLEAN NOT NULL,
	goal TEXT NOT NULL,
	result TEXT,
	error TEXT,
	"after" TEXT NOT NULL,
	dependants TEXT NOT NULL,
	unsaid TEXT NOT NULL,
	directives TEXT NOT NULL,
	interrupts TEXT NOT NULL, typed BOOLEAN DEFAULT 0 NOT NULL, uncertain BOOLEAN DEFAULT 0 NOT NULL, answered BOOLEAN DEFAULT 0 NOT NULL, carried_out TEXT DEFAULT '[]' NOT NULL, undone TEXT DEFAULT '{}' NOT NULL,
	CONSTRAINT tasks_key PRIMARY KEY (id),
	CONSTRAINT tasks_id_exists FOREIGN KEY(id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX tasks_at_work ON tasks (root, active);
CREATE INDEX tasks_by_call ON tasks (call_id);
CREATE INDEX tasks_by_status ON tasks (root, status, unmet, busy, number);
CREATE INDEX tasks_by_supervisor ON tasks (supervisor, settled);
CREATE TABLE thread_attachments (
	thread_id TEXT NOT NULL,
	attachment_id TEXT NOT NULL,
	filename TEXT NOT NULL,
	position BIGINT NOT NULL,
	CONSTRAINT thread_attachments_key PRIMARY KEY (thread_id, attachment_id),
	CONSTRAINT thread_attachments_attachment_id_exists FOREIGN KEY(attachment_id) REFERENCES attachments (id),
	CONSTRAINT thread_attachments_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX threads_by_attachment ON thread_attachments (attachment_id);
CREATE TABLE passages (
	id INTEGER NOT NULL,
	document_id TEXT NOT NULL,
	agent TEXT NOT NULL,
	thread_id TEXT,
	owner TEXT,
	start BIGINT NOT NULL,
	text TEXT NOT NULL,
	heading TEXT NOT NULL,
	words TEXT NOT NULL, tenant TEXT DEFAULT '' NOT NULL, prefix TEXT DEFAULT '' NOT NULL,
	CONSTRAINT passages_key PRIMARY KEY (id),
	CONSTRAINT passages_document_id_exists FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
CREATE INDEX passages_by_document ON passages (document_id);
CREATE TRIGGER audit_refuses_delete BEFORE DELETE ON audit BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END;
CREATE TABLE briefings (
	thread_id TEXT NOT NULL,
	node BIGINT NOT NULL,
	whole BOOLEAN NOT NULL,
	nudge BOOLEAN NOT NULL,
	facts TEXT NOT NULL,
	removed TEXT NOT NULL,
	CONSTRAINT briefings_key PRIMARY KEY (thread_id, node),
	CONSTRAINT briefings_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE TABLE recent_calls (
	call_id TEXT NOT NULL,
	fingerprint TEXT NOT NULL,
	status TEXT NOT NULL,
	at BIGINT NOT NULL,
	CONSTRAINT recent_calls_key PRIMARY KEY (call_id)
);
CREATE INDEX recent_calls_by_fingerprint ON recent_calls (fingerprint, at);
CREATE TABLE restores (
	at BIGINT NOT NULL,
	cause TEXT NOT NULL,
	settled BOOLEAN NOT NULL,
	CONSTRAINT restores_key PRIMARY KEY (at)
);
CREATE TABLE agui_location (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	CONSTRAINT agui_location_key PRIMARY KEY (name)
);
CREATE TABLE attachment_pictures (
	id TEXT NOT NULL,
	page BIGINT NOT NULL,
	data BLOB NOT NULL,
	CONSTRAINT attachment_pictures_key PRIMARY KEY (id, page),
	CONSTRAINT attachment_pictures_id_exists FOREIGN KEY(id) REFERENCES attachments (id) ON DELETE CASCADE
);
CREATE TABLE storage (
	account TEXT NOT NULL,
	part BIGINT NOT NULL,
	bytes BIGINT NOT NULL,
	CONSTRAINT storage_key PRIMARY KEY (account, part)
)
 WITHOUT ROWID

;
CREATE TABLE states (
	thread_id TEXT NOT NULL,
	version BIGINT NOT NULL,
	seq BIGINT NOT NULL,
	size BIGINT NOT NULL,
	whole BOOLEAN NOT NULL,
	sent TEXT,
	data TEXT NOT NULL,
	CONSTRAINT states_key PRIMARY KEY (thread_id, version),
	CONSTRAINT states_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE TABLE setup_parts (
	thread_id TEXT NOT NULL,
	name TEXT NOT NULL,
	size BIGINT NOT NULL,
	data TEXT NOT NULL,
	CONSTRAINT setup_parts_key PRIMARY KEY (thread_id, name),
	CONSTRAINT setup_parts_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX inbox_by_id ON inbox (thread_id, id);
CREATE INDEX inbox_by_role ON inbox (thread_id, role, "key");
CREATE INDEX open_interrupts_by_created_at ON interrupts (tenant, created_at, id) WHERE status = 'open';
CREATE INDEX open_interrupts_by_role ON interrupts (tenant, role, created_at, id) WHERE status = 'open';
CREATE INDEX documents_by_time ON documents (tenant, updated_at, id);
CREATE INDEX documents_by_agent ON documents (tenant, agent, updated_at, id);
CREATE INDEX audit_by_tenant ON audit (tenant, id, at);
CREATE VIEW prefixed_passages AS SELECT id,
            prefix || replace(heading, ' ', ' ' || prefix) AS heading,
            prefix || replace(words, ' ', ' ' || prefix) AS words
        FROM passages;
CREATE VIRTUAL TABLE passage_index USING fts5(
            heading, words, content='prefixed_passages', content_rowid='id', tokenize='porter unicode61'
        );
CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
            INSERT INTO passage_index(rowid, heading, words)
            SELECT id, heading, words FROM prefixed_passages WHERE id = new.id;
        END;
CREATE TRIGGER passage_removed BEFORE DELETE ON passages BEGIN
            INSERT INTO passage_index(passage_index, rowid, heading, words)
            SELECT 'delete', id, heading, words FROM prefixed_passages WHERE id = old.id;
        END;
CREATE TABLE remote_threads (
	thread_id TEXT NOT NULL,
	remote_id TEXT NOT NULL,
	dialect TEXT NOT NULL,
	run TEXT NOT NULL,
	transcript TEXT,
	mark BIGINT NOT NULL,
	started_at BIGINT NOT NULL,
	leaf BIGINT,
	waiting TEXT NOT NULL,
	CONSTRAINT remote_threads_key PRIMARY KEY (thread_id),
	CONSTRAINT remote_threads_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE TABLE probes (
	at BIGINT NOT NULL,
	filler TEXT NOT NULL,
	CONSTRAINT probes_key PRIMARY KEY (at)
);
CREATE INDEX answered_tasks ON tasks (root, answered, number);
CREATE INDEX threads_by_time ON threads (tenant, archived, updated_at, id) WHERE root IS NULL AND NOT hidden;
CREATE INDEX threads_by_owner ON threads (owner, archived, updated_at, id) WHERE root IS NULL AND NOT hidden;
CREATE INDEX hidden_threads ON threads (updated_at) WHERE hidden;
CREATE INDEX calls_by_due ON calls (due) WHERE due IS NOT NULL;
CREATE TABLE joins (
	"key" TEXT NOT NULL,
	thread_id TEXT NOT NULL,
	replayed_until BIGINT,
	CONSTRAINT joins_key PRIMARY KEY ("key"),
	CONSTRAINT joins_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX joins_by_thread ON joins (thread_id);
CREATE INDEX decisions_by_user ON audit (user, id) WHERE action = 'decision';
CREATE INDEX decisions_by_call_id ON audit (call_id, id) WHERE action = 'decision';
CREATE INDEX outbox_by_topic ON outbox (target, topic, position);
CREATE TABLE slack_cards (
	call_id TEXT NOT NULL,
	interrupt_id TEXT NOT NULL,
	channel TEXT NOT NULL,
	owner TEXT NOT NULL,
	channel_id TEXT NOT NULL,
	ts TEXT NOT NULL,
	shown TEXT NOT NULL,
	tenant TEXT DEFAULT '' NOT NULL,
	CONSTRAINT slack_cards_key PRIMARY KEY (call_id, interrupt_id, channel)
);
CREATE INDEX slack_cards_by_owner ON slack_cards (owner);
CREATE TABLE answer_links (
	token_hash TEXT NOT NULL,
	interrupt_id TEXT NOT NULL,
	owner TEXT NOT NULL,
	address_hash TEXT NOT NULL,
	tenant TEXT DEFAULT '' NOT NULL,
	expires BIGINT NOT NULL,
	CONSTRAINT answer_links_key PRIMARY KEY (token_hash)
);
CREATE INDEX answer_links_by_owner ON answer_links (owner, interrupt_id);
CREATE INDEX answer_links_by_expiry ON answer_links (expires);
CREATE TABLE erasures (
	owner TEXT NOT NULL,
	at BIGINT NOT NULL,
	operator TEXT NOT NULL,
	CONSTRAINT erasures_key PRIMARY KEY (owner)
);
CREATE INDEX outbox_by_owner ON outbox (owner);
CREATE INDEX audit_arguments ON audit (call_id, id) WHERE new_args;
CREATE INDEX audit_by_others ON audit (user, thread_id) WHERE "user" <> owner;
CREATE INDEX erasable_audit ON audit (at) WHERE (args IS NOT NULL OR words IS NOT NULL);
CREATE TRIGGER audit_refuses_update BEFORE UPDATE OF "id", "at", "thread_id", "run_id", "agent", "owner", "call_id", "tool", "action", "user", "detail", "root_agent", "tenant", "new_args" ON audit BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END;
CREATE TRIGGER audit_only_erases BEFORE UPDATE ON audit WHEN (NEW.id <> OLD.id OR NEW.args IS NOT NULL OR NEW.words IS NOT NULL OR NOT NEW.erased) BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END;
CREATE TABLE spending (
	id INTEGER NOT NULL,
	owner TEXT NOT NULL,
	agent TEXT NOT NULL,
	at BIGINT NOT NULL,
	runs BIGINT NOT NULL,
	input_tokens BIGINT NOT NULL,
	output_tokens BIGINT NOT NULL,
	dollars FLOAT DEFAULT '0' NOT NULL,
	unpriced BIGINT DEFAULT '0' NOT NULL,
	tenant TEXT DEFAULT '' NOT NULL,
	CONSTRAINT spending_key PRIMARY KEY (id)
);
CREATE INDEX spending_by_tenant ON spending (tenant, at);
CREATE INDEX spending_by_owner ON spending (owner, at);
CREATE TABLE notes (
	id TEXT NOT NULL,
	owner TEXT NOT NULL,
	agent TEXT NOT NULL,
	text TEXT NOT NULL,
	created_at BIGINT NOT NULL,
	tenant TEXT DEFAULT '' NOT NULL,
	CONSTRAINT notes_key PRIMARY KEY (id)
);
CREATE INDEX notes_by_owner ON notes (owner, agent);
CREATE TABLE feedback (
	thread_id TEXT NOT NULL,
	user TEXT NOT NULL,
	message_id TEXT NOT NULL,
	id TEXT NOT NULL,
	agent TEXT NOT NULL,
	rating TEXT NOT NULL,
	run_id TEXT,
	comment TEXT,
	answer BIGINT NOT NULL,
	updated_at BIGINT NOT NULL,
	question BIGINT,
	tenant TEXT DEFAULT '' NOT NULL,
	CONSTRAINT feedback_key PRIMARY KEY (thread_id, user, message_id),
	CONSTRAINT feedback_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE INDEX feedback_by_time ON feedback (tenant, updated_at, id);
CREATE INDEX feedback_by_rating ON feedback (tenant, rating, updated_at, id);
CREATE INDEX feedback_by_agent ON feedback (tenant, agent, updated_at, id);
CREATE INDEX feedback_by_user ON feedback (user, thread_id);
CREATE TABLE browser_sessions (
	id TEXT NOT NULL,
	owner TEXT NOT NULL,
	until BIGINT NOT NULL,
	user TEXT NOT NULL,
	CONSTRAINT browser_sessions_key PRIMARY KEY (id)
);
CREATE INDEX browser_sessions_by_owner ON browser_sessions (owner);
CREATE INDEX browser_sessions_by_expiry ON browser_sessions (until);
CREATE INDEX open_interrupts_by_notice ON interrupts (notice_at) WHERE status = 'open' AND notice_at IS NOT NULL;
CREATE INDEX open_interrupts_by_roles ON interrupts (tenant, role) WHERE status = 'open' AND substr(role, 1, 1) = '[';
CREATE TABLE jobs (
	name TEXT NOT NULL,
	version TEXT NOT NULL,
	due BIGINT,
	progress TEXT NOT NULL,
	CONSTRAINT jobs_key PRIMARY KEY (name, version)
);
CREATE INDEX documents_by_author ON documents (author) WHERE author IS NOT NULL;
CREATE TABLE timeline_parts (
	thread_id TEXT NOT NULL,
	run TEXT NOT NULL,
	number BIGINT NOT NULL,
	timeline TEXT NOT NULL,
	CONSTRAINT timeline_parts_key PRIMARY KEY (thread_id, run, number),
	CONSTRAINT timeline_parts_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE TABLE prompts (
	thread_id TEXT NOT NULL,
	id TEXT NOT NULL,
	number BIGINT NOT NULL,
	at BIGINT NOT NULL,
	size BIGINT NOT NULL,
	run TEXT NOT NULL,
	model TEXT NOT NULL,
	format TEXT NOT NULL,
	data BLOB NOT NULL,
	CONSTRAINT prompts_key PRIMARY KEY (thread_id, id),
	CONSTRAINT prompts_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
INSERT INTO agui_version VALUES ('0003');

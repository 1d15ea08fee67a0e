PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE agui_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT agui_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO agui_version VALUES('0001');
CREATE TABLE attachments (
	id TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	filename TEXT NOT NULL, 
	media_type TEXT NOT NULL, 
	problem TEXT, 
	size BIGINT NOT NULL, 
	pages BIGINT, 
	keep_until BIGINT, 
	as_media BOOLEAN NOT NULL, 
	CONSTRAINT attachments_key PRIMARY KEY (id)
);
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
	detail TEXT, 
	CONSTRAINT audit_key PRIMARY KEY (id)
);
INSERT INTO audit VALUES(1,1798753529983,'chat','run_1a2ce10b028e6b9944199a8c4911bf9','chat','local','call_1a2ce10b0745ca47192699d463ccc76','balance','proposed','local','{}',NULL);
INSERT INTO audit VALUES(2,1798753530001,'chat','run_1a2ce10b028e6b9944199a8c4911bf9','chat','local','call_1a2ce10b0745ca47192699d463ccc76','balance','ready',NULL,'{}','{"because":"allowed"}');
INSERT INTO audit VALUES(3,1798753530006,'chat','run_1a2ce10b028e6b9944199a8c4911bf9','chat','local','call_1a2ce10b0745ca47192699d463ccc76','balance','started',NULL,'{}',NULL);
INSERT INTO audit VALUES(4,1798753530015,'chat','run_1a2ce10b028e6b9944199a8c4911bf9','chat','local','call_1a2ce10b0745ca47192699d463ccc76','balance','succeeded',NULL,'{}',NULL);
INSERT INTO audit VALUES(5,1798753530034,'chat','run_1a2ce10b028e6b9944199a8c4911bf9','chat','local','call_1a2ce10b0aa147f51904bed87cfc001','pay','proposed','local','{"cents":5}',NULL);
INSERT INTO audit VALUES(6,1798753530043,'chat','run_1a2ce10b028e6b9944199a8c4911bf9','chat','local','call_1a2ce10b0aa147f51904bed87cfc001','pay','awaiting',NULL,'{"cents":5}','{"interruptId":"int_1a2ce10b0baa8ea9c4fa1ef24734d90","reason":"","roles":[],"quorum":1,"allowRequester":true}');
INSERT INTO audit VALUES(7,1798753530924,'responses','run_1a2ce10b0cf65e69e06aa9a4b65ccb3','responses','local','call_1a2ce10b3ed9d3c39274fe7bf50b5de','balance','proposed','local','{}',NULL);
INSERT INTO audit VALUES(8,1798753530927,'responses','run_1a2ce10b0cf65e69e06aa9a4b65ccb3','responses','local','call_1a2ce10b3ed9d3c39274fe7bf50b5de','balance','ready',NULL,'{}','{"because":"allowed"}');
INSERT INTO audit VALUES(9,1798753530927,'responses','run_1a2ce10b0cf65e69e06aa9a4b65ccb3','responses','local','call_1a2ce10b3ed9d3c39274fe7bf50b5de','balance','started',NULL,'{}',NULL);
INSERT INTO audit VALUES(10,1798753530931,'responses','run_1a2ce10b0cf65e69e06aa9a4b65ccb3','responses','local','call_1a2ce10b3ed9d3c39274fe7bf50b5de','balance','succeeded',NULL,'{}',NULL);
INSERT INTO audit VALUES(11,1798753531042,'responses','run_1a2ce10b0cf65e69e06aa9a4b65ccb3','responses','local','call_1a2ce10b46d22b9ebaf332152b17ae4','pay','proposed','local','{"cents":5}',NULL);
INSERT INTO audit VALUES(12,1798753531044,'responses','run_1a2ce10b0cf65e69e06aa9a4b65ccb3','responses','local','call_1a2ce10b46d22b9ebaf332152b17ae4','pay','awaiting',NULL,'{"cents":5}','{"interruptId":"int_1a2ce10b4a45be27cd926c889f9551f","reason":"","roles":[],"quorum":1,"allowRequester":true}');
INSERT INTO audit VALUES(13,1798753531141,'anthropic','run_1a2ce10b4b2698b65c36d00c4382dc9','anthropic','local','call_1a2ce10b4e29d1ce196a9b4e3d8614a','balance','proposed','local','{}',NULL);
INSERT INTO audit VALUES(14,1798753531148,'anthropic','run_1a2ce10b4b2698b65c36d00c4382dc9','anthropic','local','call_1a2ce10b4e29d1ce196a9b4e3d8614a','balance','ready',NULL,'{}','{"because":"allowed"}');
INSERT INTO audit VALUES(15,1798753531148,'anthropic','run_1a2ce10b4b2698b65c36d00c4382dc9','anthropic','local','call_1a2ce10b4e29d1ce196a9b4e3d8614a','balance','started',NULL,'{}',NULL);
INSERT INTO audit VALUES(16,1798753531155,'anthropic','run_1a2ce10b4b2698b65c36d00c4382dc9','anthropic','local','call_1a2ce10b4e29d1ce196a9b4e3d8614a','balance','succeeded',NULL,'{}',NULL);
INSERT INTO audit VALUES(17,1798753531199,'anthropic','run_1a2ce10b4b2698b65c36d00c4382dc9','anthropic','local','call_1a2ce10b532a9c646a0a74641b72c11','pay','proposed','local','{"cents":5}',NULL);
INSERT INTO audit VALUES(18,1798753531201,'anthropic','run_1a2ce10b4b2698b65c36d00c4382dc9','anthropic','local','call_1a2ce10b532a9c646a0a74641b72c11','pay','awaiting',NULL,'{"cents":5}','{"interruptId":"int_1a2ce10b5416cd16df22fcf487f243b","reason":"","roles":[],"quorum":1,"allowRequester":true}');
INSERT INTO audit VALUES(19,1798753531270,'gemini','run_1a2ce10b5492a275b253d775e1f5bda','gemini','local','call_1a2ce10b570373edeb151404985cdf8','balance','proposed','local','{}',NULL);
INSERT INTO audit VALUES(20,1798753531282,'gemini','run_1a2ce10b5492a275b253d775e1f5bda','gemini','local','call_1a2ce10b570373edeb151404985cdf8','balance','ready',NULL,'{}','{"because":"allowed"}');
INSERT INTO audit VALUES(21,1798753531282,'gemini','run_1a2ce10b5492a275b253d775e1f5bda','gemini','local','call_1a2ce10b570373edeb151404985cdf8','balance','started',NULL,'{}',NULL);
INSERT INTO audit VALUES(22,1798753531286,'gemini','run_1a2ce10b5492a275b253d775e1f5bda','gemini','local','call_1a2ce10b570373edeb151404985cdf8','balance','succeeded',NULL,'{}',NULL);
INSERT INTO audit VALUES(23,1798753531342,'gemini','run_1a2ce10b5492a275b253d775e1f5bda','gemini','local','call_1a2ce10b5ac25e160096affdb8e4a82','pay','proposed','local','{"cents":5}',NULL);
INSERT INTO audit VALUES(24,1798753531351,'gemini','run_1a2ce10b5492a275b253d775e1f5bda','gemini','local','call_1a2ce10b5ac25e160096affdb8e4a82','pay','awaiting',NULL,'{"cents":5}','{"interruptId":"int_1a2ce10b5d7f1935db4a7cac5f85820","reason":"","roles":[],"quorum":1,"allowRequester":true}');
CREATE TABLE outbox (
	id TEXT NOT NULL, 
	target TEXT NOT NULL, 
	body TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	due BIGINT NOT NULL, 
	attempts BIGINT NOT NULL, 
	CONSTRAINT outbox_key PRIMARY KEY (id)
);
CREATE TABLE rates (
	name TEXT NOT NULL, 
	until BIGINT NOT NULL, 
	used BIGINT NOT NULL, 
	CONSTRAINT rates_key PRIMARY KEY (name)
);
INSERT INTO rates VALUES('chat/local',1798753589905,1);
INSERT INTO rates VALUES('chat',1798753589918,1);
INSERT INTO rates VALUES('responses/local',1798753590063,1);
INSERT INTO rates VALUES('responses',1798753590063,1);
INSERT INTO rates VALUES('anthropic/local',1798753591059,1);
INSERT INTO rates VALUES('anthropic',1798753591059,1);
INSERT INTO rates VALUES('gemini/local',1798753591209,1);
INSERT INTO rates VALUES('gemini',1798753591209,1);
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
	state TEXT NOT NULL, 
	CONSTRAINT threads_key PRIMARY KEY (id), 
	CONSTRAINT threads_root_exists FOREIGN KEY(root) REFERENCES threads (id) ON DELETE CASCADE
);
INSERT INTO threads VALUES('chat','chat','local','Pay 5 if there is enough','interrupted',NULL,NULL,0,0,1798753529902,1798753530034,1,7,7,25,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}',NULL,'[]','[{"provider":"openai","model":"qwen3-8b","inputTokens":524,"outputTokens":10,"totalTokens":534}]','{}','{"colour":"red"}');
INSERT INTO threads VALUES('responses','responses','local','Pay 5 if there is enough','interrupted',NULL,NULL,0,0,1798753530063,1798753531042,1,5,5,15,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}',NULL,'[]','[{"provider":"openai","model":"responses/gpt-6-luna","inputTokens":572,"outputTokens":10,"totalTokens":582}]','{}','{"colour":"red"}');
INSERT INTO threads VALUES('anthropic','anthropic','local','Pay 5 if there is enough','interrupted',NULL,NULL,0,0,1798753531059,1798753531199,1,5,5,15,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}',NULL,'[]','[{"provider":"anthropic","model":"claude-sonnet-5-5","inputTokens":474,"outputTokens":10,"totalTokens":484}]','{}','{"colour":"red"}');
INSERT INTO threads VALUES('gemini','gemini','local','Pay 5 if there is enough','interrupted',NULL,NULL,0,0,1798753531209,1798753531342,1,5,5,15,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}',NULL,'[]','[{"provider":"gemini","model":"gemini-3.8-flash","inputTokens":400,"outputTokens":10,"totalTokens":410}]','{}','{"colour":"red"}');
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
	args TEXT NOT NULL, 
	CONSTRAINT calls_key PRIMARY KEY (id), 
	CONSTRAINT calls_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
INSERT INTO calls VALUES('call_1a2ce10b0745ca47192699d463ccc76','chat',4,0,'balance','succeeded','c5708b799642360de0d30966','none',NULL,0,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}',NULL,NULL,'{}');
INSERT INTO calls VALUES('call_1a2ce10b0aa147f51904bed87cfc001','chat',7,0,'pay','awaiting','a8df086a9799e2447962b7e9','none','int_1a2ce10b0baa8ea9c4fa1ef24734d90',1,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}','{"reason":"","roles":[],"quorum":1,"allow_requester":true,"authors":[],"expires_ms":null,"details":null}',NULL,'{"cents":5}');
INSERT INTO calls VALUES('call_1a2ce10b3ed9d3c39274fe7bf50b5de','responses',3,0,'balance','succeeded','c5708b799642360de0d30966','none',NULL,0,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}',NULL,NULL,'{}');
INSERT INTO calls VALUES('call_1a2ce10b46d22b9ebaf332152b17ae4','responses',5,0,'pay','awaiting','a8df086a9799e2447962b7e9','none','int_1a2ce10b4a45be27cd926c889f9551f',1,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}','{"reason":"","roles":[],"quorum":1,"allow_requester":true,"authors":[],"expires_ms":null,"details":null}',NULL,'{"cents":5}');
INSERT INTO calls VALUES('call_1a2ce10b4e29d1ce196a9b4e3d8614a','anthropic',3,0,'balance','succeeded','c5708b799642360de0d30966','none',NULL,0,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}',NULL,NULL,'{}');
INSERT INTO calls VALUES('call_1a2ce10b532a9c646a0a74641b72c11','anthropic',5,0,'pay','awaiting','a8df086a9799e2447962b7e9','none','int_1a2ce10b5416cd16df22fcf487f243b',1,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}','{"reason":"","roles":[],"quorum":1,"allow_requester":true,"authors":[],"expires_ms":null,"details":null}',NULL,'{"cents":5}');
INSERT INTO calls VALUES('call_1a2ce10b570373edeb151404985cdf8','gemini',3,0,'balance','succeeded','c5708b799642360de0d30966','none',NULL,0,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}',NULL,NULL,'{}');
INSERT INTO calls VALUES('call_1a2ce10b5ac25e160096affdb8e4a82','gemini',5,0,'pay','awaiting','a8df086a9799e2447962b7e9','none','int_1a2ce10b5d7f1935db4a7cac5f85820',1,0,'{"id":"local","roles":["*"],"agents":null,"guest":false}','{"reason":"","roles":[],"quorum":1,"allow_requester":true,"authors":[],"expires_ms":null,"details":null}',NULL,'{"cents":5}');
CREATE TABLE documents (
	id TEXT NOT NULL, 
	thread_id TEXT, 
	agent TEXT NOT NULL, 
	owner TEXT, 
	title TEXT NOT NULL, 
	length BIGINT NOT NULL, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	content TEXT NOT NULL, 
	CONSTRAINT documents_key PRIMARY KEY (id), 
	CONSTRAINT documents_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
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
INSERT INTO events VALUES('anthropic',1,'r_1a2ce10b4b3e0136c29fad2904caf82','RUN_STARTED','{"type":"RUN_STARTED","timestamp":1798753531059,"threadId":"anthropic","runId":"run_1a2ce10b4b2698b65c36d00c4382dc9","protocolVersion":"1.0","input":{"threadId":"anthropic","runId":"run_1a2ce10b4b2698b65c36d00c4382dc9","messages":[{"id":"msg_d661df6309fd6972cee91019","role":"user","content":"Pay 5 if there is enough"}]}}');
INSERT INTO events VALUES('anthropic',2,'r_1a2ce10b4b3e0136c29fad2904caf82','STATE_SNAPSHOT','{"type":"STATE_SNAPSHOT","timestamp":1798753531060,"snapshot":{"colour":"red"}}');
INSERT INTO events VALUES('anthropic',3,'r_1a2ce10b4b3e0136c29fad2904caf82','TOOL_CALL_START','{"type":"TOOL_CALL_START","timestamp":1798753531110,"toolCallId":"call_1a2ce10b4e29d1ce196a9b4e3d8614a","toolCallName":"balance","parentMessageId":"msg_1a2ce10b4ba323ee13e98dcac6940ff"}');
INSERT INTO events VALUES('anthropic',4,'r_1a2ce10b4b3e0136c29fad2904caf82','TOOL_CALL_ARGS','{"type":"TOOL_CALL_ARGS","timestamp":1798753531140,"toolCallId":"call_1a2ce10b4e29d1ce196a9b4e3d8614a","delta":"{}"}');
INSERT INTO events VALUES('anthropic',5,'r_1a2ce10b4b3e0136c29fad2904caf82','TOOL_CALL_END','{"type":"TOOL_CALL_END","timestamp":1798753531141,"toolCallId":"call_1a2ce10b4e29d1ce196a9b4e3d8614a"}');
INSERT INTO events VALUES('anthropic',6,'r_1a2ce10b4b3e0136c29fad2904caf82','TOOL_CALL_RESULT','{"type":"TOOL_CALL_RESULT","timestamp":1798753531155,"metadata":{"status":"succeeded"},"messageId":"msg_1a2ce10b51336a5cf9f6ae03349b0c0","toolCallId":"call_1a2ce10b4e29d1ce196a9b4e3d8614a","content":"It holds 100","role":"tool"}');
INSERT INTO events VALUES('anthropic',7,'r_1a2ce10b4b3e0136c29fad2904caf82','TEXT_MESSAGE_START','{"type":"TEXT_MESSAGE_START","timestamp":1798753531185,"messageId":"msg_1a2ce10b5170133330ddee26b0c0fb9","role":"assistant"}');
INSERT INTO events VALUES('anthropic',8,'r_1a2ce10b4b3e0136c29fad2904caf82','TEXT_MESSAGE_CONTENT','{"type":"TEXT_MESSAGE_CONTENT","timestamp":1798753531185,"messageId":"msg_1a2ce10b5170133330ddee26b0c0fb9","delta":"Paying."}');
INSERT INTO events VALUES('anthropic',9,'r_1a2ce10b4b3e0136c29fad2904caf82','TEXT_MESSAGE_END','{"type":"TEXT_MESSAGE_END","timestamp":1798753531199,"messageId":"msg_1a2ce10b5170133330ddee26b0c0fb9"}');
INSERT INTO events VALUES('anthropic',10,'r_1a2ce10b4b3e0136c29fad2904caf82','TOOL_CALL_START','{"type":"TOOL_CALL_START","timestamp":1798753531199,"toolCallId":"call_1a2ce10b532a9c646a0a74641b72c11","toolCallName":"pay","parentMessageId":"msg_1a2ce10b5170133330ddee26b0c0fb9"}');
INSERT INTO events VALUES('anthropic',11,'r_1a2ce10b4b3e0136c29fad2904caf82','TOOL_CALL_ARGS','{"type":"TOOL_CALL_ARGS","timestamp":1798753531199,"toolCallId":"call_1a2ce10b532a9c646a0a74641b72c11","delta":"{\"cents\": 5}"}');
INSERT INTO events VALUES('anthropic',12,'r_1a2ce10b4b3e0136c29fad2904caf82','TOOL_CALL_END','{"type":"TOOL_CALL_END","timestamp":1798753531199,"toolCallId":"call_1a2ce10b532a9c646a0a74641b72c11"}');
INSERT INTO events VALUES('anthropic',13,'r_1a2ce10b4b3e0136c29fad2904caf82','STATE_SNAPSHOT','{"type":"STATE_SNAPSHOT","timestamp":1798753531202,"snapshot":{"colour":"red"}}');
INSERT INTO events VALUES('anthropic',14,'r_1a2ce10b4b3e0136c29fad2904caf82','MESSAGES_SNAPSHOT','{"before":[],"leaf":5,"held":null,"reorder":false}');
INSERT INTO events VALUES('anthropic',15,'r_1a2ce10b4b3e0136c29fad2904caf82','RUN_FINISHED','{"type":"RUN_FINISHED","timestamp":1798753531202,"threadId":"anthropic","runId":"run_1a2ce10b4b2698b65c36d00c4382dc9","outcome":{"type":"interrupt","interrupts":[{"id":"int_1a2ce10b5416cd16df22fcf487f243b","reason":"tool_call","message":"Allow pay?","toolCallId":"call_1a2ce10b532a9c646a0a74641b72c11","responseSchema":{"type":"object","properties":{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"},"remember":{"type":"string","enum":["thread"]}},"required":["approved"]},"metadata":{"kind":"approval","tool":"pay","args":{"cents":5},"parameters":{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"},"roles":[],"quorum":1,"allowRequester":true,"requester":"local","approvedBy":[],"canRemember":true}}]},"usage":[{"provider":"anthropic","model":"claude-sonnet-5-5","inputTokens":474,"outputTokens":10,"totalTokens":484}]}');
INSERT INTO events VALUES('chat',1,'r_1a2ce10b031c3759224a09997544317','RUN_STARTED','{"type":"RUN_STARTED","timestamp":1798753529921,"threadId":"chat","runId":"run_1a2ce10b028e6b9944199a8c4911bf9","protocolVersion":"1.0","input":{"threadId":"chat","runId":"run_1a2ce10b028e6b9944199a8c4911bf9","messages":[{"id":"msg_edeabeb9897443d08a53db95","role":"user","content":"Pay 5 if there is enough"}]}}');
INSERT INTO events VALUES('chat',2,'r_1a2ce10b031c3759224a09997544317','STATE_SNAPSHOT','{"type":"STATE_SNAPSHOT","timestamp":1798753529933,"snapshot":{"colour":"red"}}');
INSERT INTO events VALUES('chat',3,'r_1a2ce10b031c3759224a09997544317','REASONING_START','{"type":"REASONING_START","timestamp":1798753529971,"messageId":"rsn_1a2ce10b06a0455088fe19ee614096f"}');
INSERT INTO events VALUES('chat',4,'r_1a2ce10b031c3759224a09997544317','REASONING_MESSAGE_START','{"type":"REASONING_MESSAGE_START","timestamp":1798753529971,"messageId":"rsn_1a2ce10b06a0455088fe19ee614096f","role":"reasoning"}');
INSERT INTO events VALUES('chat',5,'r_1a2ce10b031c3759224a09997544317','REASONING_MESSAGE_CONTENT','{"type":"REASONING_MESSAGE_CONTENT","timestamp":1798753529971,"messageId":"rsn_1a2ce10b06a0455088fe19ee614096f","delta":"About first."}');
INSERT INTO events VALUES('chat',6,'r_1a2ce10b031c3759224a09997544317','REASONING_MESSAGE_END','{"type":"REASONING_MESSAGE_END","timestamp":1798753529974,"messageId":"rsn_1a2ce10b06a0455088fe19ee614096f"}');
INSERT INTO events VALUES('chat',7,'r_1a2ce10b031c3759224a09997544317','REASONING_END','{"type":"REASONING_END","timestamp":1798753529974,"messageId":"rsn_1a2ce10b06a0455088fe19ee614096f"}');
INSERT INTO events VALUES('chat',8,'r_1a2ce10b031c3759224a09997544317','TOOL_CALL_START','{"type":"TOOL_CALL_START","timestamp":1798753529974,"toolCallId":"call_1a2ce10b0745ca47192699d463ccc76","toolCallName":"balance","parentMessageId":"msg_1a2ce10b06ab79d479d7ec2529755eb"}');
INSERT INTO events VALUES('chat',9,'r_1a2ce10b031c3759224a09997544317','TOOL_CALL_ARGS','{"type":"TOOL_CALL_ARGS","timestamp":1798753529974,"toolCallId":"call_1a2ce10b0745ca47192699d463ccc76","delta":"{}"}');
INSERT INTO events VALUES('chat',10,'r_1a2ce10b031c3759224a09997544317','TOOL_CALL_END','{"type":"TOOL_CALL_END","timestamp":1798753529974,"toolCallId":"call_1a2ce10b0745ca47192699d463ccc76"}');
INSERT INTO events VALUES('chat',11,'r_1a2ce10b031c3759224a09997544317','TOOL_CALL_RESULT','{"type":"TOOL_CALL_RESULT","timestamp":1798753530016,"metadata":{"status":"succeeded"},"messageId":"msg_1a2ce10b09f595a1478ccf57e29508f","toolCallId":"call_1a2ce10b0745ca47192699d463ccc76","content":"It holds 100","role":"tool"}');
INSERT INTO events VALUES('chat',12,'r_1a2ce10b031c3759224a09997544317','REASONING_START','{"type":"REASONING_START","timestamp":1798753530026,"messageId":"rsn_1a2ce10b0a7a0d54ede693cdb4d5ba4"}');
INSERT INTO events VALUES('chat',13,'r_1a2ce10b031c3759224a09997544317','REASONING_MESSAGE_START','{"type":"REASONING_MESSAGE_START","timestamp":1798753530026,"messageId":"rsn_1a2ce10b0a7a0d54ede693cdb4d5ba4","role":"reasoning"}');
INSERT INTO events VALUES('chat',14,'r_1a2ce10b031c3759224a09997544317','REASONING_MESSAGE_CONTENT','{"type":"REASONING_MESSAGE_CONTENT","timestamp":1798753530026,"messageId":"rsn_1a2ce10b0a7a0d54ede693cdb4d5ba4","delta":"About second."}');
INSERT INTO events VALUES('chat',15,'r_1a2ce10b031c3759224a09997544317','REASONING_MESSAGE_END','{"type":"REASONING_MESSAGE_END","timestamp":1798753530028,"messageId":"rsn_1a2ce10b0a7a0d54ede693cdb4d5ba4"}');
INSERT INTO events VALUES('chat',16,'r_1a2ce10b031c3759224a09997544317','REASONING_END','{"type":"REASONING_END","timestamp":1798753530028,"messageId":"rsn_1a2ce10b0a7a0d54ede693cdb4d5ba4"}');
INSERT INTO events VALUES('chat',17,'r_1a2ce10b031c3759224a09997544317','TEXT_MESSAGE_START','{"type":"TEXT_MESSAGE_START","timestamp":1798753530028,"messageId":"msg_1a2ce10b0a7e0335e2f9de38af0fa9a","role":"assistant"}');
INSERT INTO events VALUES('chat',18,'r_1a2ce10b031c3759224a09997544317','TEXT_MESSAGE_CONTENT','{"type":"TEXT_MESSAGE_CONTENT","timestamp":1798753530026,"messageId":"msg_1a2ce10b0a7e0335e2f9de38af0fa9a","delta":"Paying."}');
INSERT INTO events VALUES('chat',19,'r_1a2ce10b031c3759224a09997544317','TEXT_MESSAGE_END','{"type":"TEXT_MESSAGE_END","timestamp":1798753530028,"messageId":"msg_1a2ce10b0a7e0335e2f9de38af0fa9a"}');
INSERT INTO events VALUES('chat',20,'r_1a2ce10b031c3759224a09997544317','TOOL_CALL_START','{"type":"TOOL_CALL_START","timestamp":1798753530028,"toolCallId":"call_1a2ce10b0aa147f51904bed87cfc001","toolCallName":"pay","parentMessageId":"msg_1a2ce10b0a7e0335e2f9de38af0fa9a"}');
INSERT INTO events VALUES('chat',21,'r_1a2ce10b031c3759224a09997544317','TOOL_CALL_ARGS','{"type":"TOOL_CALL_ARGS","timestamp":1798753530028,"toolCallId":"call_1a2ce10b0aa147f51904bed87cfc001","delta":"{\"cents\": 5}"}');
INSERT INTO events VALUES('chat',22,'r_1a2ce10b031c3759224a09997544317','TOOL_CALL_END','{"type":"TOOL_CALL_END","timestamp":1798753530028,"toolCallId":"call_1a2ce10b0aa147f51904bed87cfc001"}');
INSERT INTO events VALUES('chat',23,'r_1a2ce10b031c3759224a09997544317','STATE_SNAPSHOT','{"type":"STATE_SNAPSHOT","timestamp":1798753530044,"snapshot":{"colour":"red"}}');
INSERT INTO events VALUES('chat',24,'r_1a2ce10b031c3759224a09997544317','MESSAGES_SNAPSHOT','{"before":[],"leaf":7,"held":null,"reorder":false}');
INSERT INTO events VALUES('chat',25,'r_1a2ce10b031c3759224a09997544317','RUN_FINISHED','{"type":"RUN_FINISHED","timestamp":1798753530044,"threadId":"chat","runId":"run_1a2ce10b028e6b9944199a8c4911bf9","outcome":{"type":"interrupt","interrupts":[{"id":"int_1a2ce10b0baa8ea9c4fa1ef24734d90","reason":"tool_call","message":"Allow pay?","toolCallId":"call_1a2ce10b0aa147f51904bed87cfc001","responseSchema":{"type":"object","properties":{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"},"remember":{"type":"string","enum":["thread"]}},"required":["approved"]},"metadata":{"kind":"approval","tool":"pay","args":{"cents":5},"parameters":{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"},"roles":[],"quorum":1,"allowRequester":true,"requester":"local","approvedBy":[],"canRemember":true}}]},"usage":[{"provider":"openai","model":"qwen3-8b","inputTokens":524,"outputTokens":10,"totalTokens":534}]}');
INSERT INTO events VALUES('gemini',1,'r_1a2ce10b549e48d7ff26e434353bf58','RUN_STARTED','{"type":"RUN_STARTED","timestamp":1798753531210,"threadId":"gemini","runId":"run_1a2ce10b5492a275b253d775e1f5bda","protocolVersion":"1.0","input":{"threadId":"gemini","runId":"run_1a2ce10b5492a275b253d775e1f5bda","messages":[{"id":"msg_7ee6613a51356357ce60f19a","role":"user","content":"Pay 5 if there is enough"}]}}');
INSERT INTO events VALUES('gemini',2,'r_1a2ce10b549e48d7ff26e434353bf58','STATE_SNAPSHOT','{"type":"STATE_SNAPSHOT","timestamp":1798753531210,"snapshot":{"colour":"red"}}');
INSERT INTO events VALUES('gemini',3,'r_1a2ce10b549e48d7ff26e434353bf58','TOOL_CALL_START','{"type":"TOOL_CALL_START","timestamp":1798753531248,"toolCallId":"call_1a2ce10b570373edeb151404985cdf8","toolCallName":"balance","parentMessageId":"msg_1a2ce10b54ee305bae03b9f977ee5eb"}');
INSERT INTO events VALUES('gemini',4,'r_1a2ce10b549e48d7ff26e434353bf58','TOOL_CALL_ARGS','{"type":"TOOL_CALL_ARGS","timestamp":1798753531265,"toolCallId":"call_1a2ce10b570373edeb151404985cdf8","delta":"{}"}');
INSERT INTO events VALUES('gemini',5,'r_1a2ce10b549e48d7ff26e434353bf58','TOOL_CALL_END','{"type":"TOOL_CALL_END","timestamp":1798753531265,"toolCallId":"call_1a2ce10b570373edeb151404985cdf8"}');
INSERT INTO events VALUES('gemini',6,'r_1a2ce10b549e48d7ff26e434353bf58','TOOL_CALL_RESULT','{"type":"TOOL_CALL_RESULT","timestamp":1798753531287,"metadata":{"status":"succeeded"},"messageId":"msg_1a2ce10b59703948e2d43491488ee76","toolCallId":"call_1a2ce10b570373edeb151404985cdf8","content":"It holds 100","role":"tool"}');
INSERT INTO events VALUES('gemini',7,'r_1a2ce10b549e48d7ff26e434353bf58','TEXT_MESSAGE_START','{"type":"TEXT_MESSAGE_START","timestamp":1798753531307,"messageId":"msg_1a2ce10b59bcd190e4ce3c26c9f259f","role":"assistant"}');
INSERT INTO events VALUES('gemini',8,'r_1a2ce10b549e48d7ff26e434353bf58','TEXT_MESSAGE_CONTENT','{"type":"TEXT_MESSAGE_CONTENT","timestamp":1798753531307,"messageId":"msg_1a2ce10b59bcd190e4ce3c26c9f259f","delta":"Paying."}');
INSERT INTO events VALUES('gemini',9,'r_1a2ce10b549e48d7ff26e434353bf58','TEXT_MESSAGE_END','{"type":"TEXT_MESSAGE_END","timestamp":1798753531342,"messageId":"msg_1a2ce10b59bcd190e4ce3c26c9f259f"}');
INSERT INTO events VALUES('gemini',10,'r_1a2ce10b549e48d7ff26e434353bf58','TOOL_CALL_START','{"type":"TOOL_CALL_START","timestamp":1798753531342,"toolCallId":"call_1a2ce10b5ac25e160096affdb8e4a82","toolCallName":"pay","parentMessageId":"msg_1a2ce10b59bcd190e4ce3c26c9f259f"}');
INSERT INTO events VALUES('gemini',11,'r_1a2ce10b549e48d7ff26e434353bf58','TOOL_CALL_ARGS','{"type":"TOOL_CALL_ARGS","timestamp":1798753531342,"toolCallId":"call_1a2ce10b5ac25e160096affdb8e4a82","delta":"{\"cents\": 5}"}');
INSERT INTO events VALUES('gemini',12,'r_1a2ce10b549e48d7ff26e434353bf58','TOOL_CALL_END','{"type":"TOOL_CALL_END","timestamp":1798753531342,"toolCallId":"call_1a2ce10b5ac25e160096affdb8e4a82"}');
INSERT INTO events VALUES('gemini',13,'r_1a2ce10b549e48d7ff26e434353bf58','STATE_SNAPSHOT','{"type":"STATE_SNAPSHOT","timestamp":1798753531351,"snapshot":{"colour":"red"}}');
INSERT INTO events VALUES('gemini',14,'r_1a2ce10b549e48d7ff26e434353bf58','MESSAGES_SNAPSHOT','{"before":[],"leaf":5,"held":null,"reorder":false}');
INSERT INTO events VALUES('gemini',15,'r_1a2ce10b549e48d7ff26e434353bf58','RUN_FINISHED','{"type":"RUN_FINISHED","timestamp":1798753531351,"threadId":"gemini","runId":"run_1a2ce10b5492a275b253d775e1f5bda","outcome":{"type":"interrupt","interrupts":[{"id":"int_1a2ce10b5d7f1935db4a7cac5f85820","reason":"tool_call","message":"Allow pay?","toolCallId":"call_1a2ce10b5ac25e160096affdb8e4a82","responseSchema":{"type":"object","properties":{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"},"remember":{"type":"string","enum":["thread"]}},"required":["approved"]},"metadata":{"kind":"approval","tool":"pay","args":{"cents":5},"parameters":{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"},"roles":[],"quorum":1,"allowRequester":true,"requester":"local","approvedBy":[],"canRemember":true}}]},"usage":[{"provider":"gemini","model":"gemini-3.8-flash","inputTokens":400,"outputTokens":10,"totalTokens":410}]}');
INSERT INTO events VALUES('responses',1,'r_1a2ce10b0cfa6860aa7e87c06339c77','RUN_STARTED','{"type":"RUN_STARTED","timestamp":1798753530064,"threadId":"responses","runId":"run_1a2ce10b0cf65e69e06aa9a4b65ccb3","protocolVersion":"1.0","input":{"threadId":"responses","runId":"run_1a2ce10b0cf65e69e06aa9a4b65ccb3","messages":[{"id":"msg_67052b88e34bb10c482b5471","role":"user","content":"Pay 5 if there is enough"}]}}');
INSERT INTO events VALUES('responses',2,'r_1a2ce10b0cfa6860aa7e87c06339c77','STATE_SNAPSHOT','{"type":"STATE_SNAPSHOT","timestamp":1798753530064,"snapshot":{"colour":"red"}}');
INSERT INTO events VALUES('responses',3,'r_1a2ce10b0cfa6860aa7e87c06339c77','TOOL_CALL_START','{"type":"TOOL_CALL_START","timestamp":1798753530861,"toolCallId":"call_1a2ce10b3ed9d3c39274fe7bf50b5de","toolCallName":"balance","parentMessageId":"msg_1a2ce10b0dacba66ca3608507e10fe9"}');
INSERT INTO events VALUES('responses',4,'r_1a2ce10b0cfa6860aa7e87c06339c77','TOOL_CALL_ARGS','{"type":"TOOL_CALL_ARGS","timestamp":1798753530917,"toolCallId":"call_1a2ce10b3ed9d3c39274fe7bf50b5de","delta":"{}"}');
INSERT INTO events VALUES('responses',5,'r_1a2ce10b0cfa6860aa7e87c06339c77','TOOL_CALL_END','{"type":"TOOL_CALL_END","timestamp":1798753530923,"toolCallId":"call_1a2ce10b3ed9d3c39274fe7bf50b5de"}');
INSERT INTO events VALUES('responses',6,'r_1a2ce10b0cfa6860aa7e87c06339c77','TOOL_CALL_RESULT','{"type":"TOOL_CALL_RESULT","timestamp":1798753530932,"metadata":{"status":"succeeded"},"messageId":"msg_1a2ce10b43342a580ad79dfcc095f66","toolCallId":"call_1a2ce10b3ed9d3c39274fe7bf50b5de","content":"It holds 100","role":"tool"}');
INSERT INTO events VALUES('responses',7,'r_1a2ce10b0cfa6860aa7e87c06339c77','TEXT_MESSAGE_START','{"type":"TEXT_MESSAGE_START","timestamp":1798753530977,"messageId":"msg_1a2ce10b439fcce58dd38a0fc9f412f","role":"assistant"}');
INSERT INTO events VALUES('responses',8,'r_1a2ce10b0cfa6860aa7e87c06339c77','TEXT_MESSAGE_CONTENT','{"type":"TEXT_MESSAGE_CONTENT","timestamp":1798753530977,"messageId":"msg_1a2ce10b439fcce58dd38a0fc9f412f","delta":"Paying."}');
INSERT INTO events VALUES('responses',9,'r_1a2ce10b0cfa6860aa7e87c06339c77','TEXT_MESSAGE_END','{"type":"TEXT_MESSAGE_END","timestamp":1798753531038,"messageId":"msg_1a2ce10b439fcce58dd38a0fc9f412f"}');
INSERT INTO events VALUES('responses',10,'r_1a2ce10b0cfa6860aa7e87c06339c77','TOOL_CALL_START','{"type":"TOOL_CALL_START","timestamp":1798753531038,"toolCallId":"call_1a2ce10b46d22b9ebaf332152b17ae4","toolCallName":"pay","parentMessageId":"msg_1a2ce10b439fcce58dd38a0fc9f412f"}');
INSERT INTO events VALUES('responses',11,'r_1a2ce10b0cfa6860aa7e87c06339c77','TOOL_CALL_ARGS','{"type":"TOOL_CALL_ARGS","timestamp":1798753531038,"toolCallId":"call_1a2ce10b46d22b9ebaf332152b17ae4","delta":"{\"cents\": 5}"}');
INSERT INTO events VALUES('responses',12,'r_1a2ce10b0cfa6860aa7e87c06339c77','TOOL_CALL_END','{"type":"TOOL_CALL_END","timestamp":1798753531038,"toolCallId":"call_1a2ce10b46d22b9ebaf332152b17ae4"}');
INSERT INTO events VALUES('responses',13,'r_1a2ce10b0cfa6860aa7e87c06339c77','STATE_SNAPSHOT','{"type":"STATE_SNAPSHOT","timestamp":1798753531045,"snapshot":{"colour":"red"}}');
INSERT INTO events VALUES('responses',14,'r_1a2ce10b0cfa6860aa7e87c06339c77','MESSAGES_SNAPSHOT','{"before":[],"leaf":5,"held":null,"reorder":false}');
INSERT INTO events VALUES('responses',15,'r_1a2ce10b0cfa6860aa7e87c06339c77','RUN_FINISHED','{"type":"RUN_FINISHED","timestamp":1798753531045,"threadId":"responses","runId":"run_1a2ce10b0cf65e69e06aa9a4b65ccb3","outcome":{"type":"interrupt","interrupts":[{"id":"int_1a2ce10b4a45be27cd926c889f9551f","reason":"tool_call","message":"Allow pay?","toolCallId":"call_1a2ce10b46d22b9ebaf332152b17ae4","responseSchema":{"type":"object","properties":{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"},"remember":{"type":"string","enum":["thread"]}},"required":["approved"]},"metadata":{"kind":"approval","tool":"pay","args":{"cents":5},"parameters":{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"},"roles":[],"quorum":1,"allowRequester":true,"requester":"local","approvedBy":[],"canRemember":true}}]},"usage":[{"provider":"openai","model":"responses/gpt-6-luna","inputTokens":572,"outputTokens":10,"totalTokens":582}]}');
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
	hidden TEXT, 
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
	parameters TEXT NOT NULL, 
	CONSTRAINT interrupts_key PRIMARY KEY (id), 
	CONSTRAINT interrupts_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
INSERT INTO interrupts VALUES('int_1a2ce10b0baa8ea9c4fa1ef24734d90','chat','call_1a2ce10b0aa147f51904bed87cfc001','chat','local','local','pay','','approval','open',1798753530042,NULL,NULL,NULL,'[]',NULL,'{"reason":"","roles":[],"quorum":1,"allow_requester":true,"authors":[],"expires_ms":null,"details":null}','{"cents":5}','{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"}');
INSERT INTO interrupts VALUES('int_1a2ce10b4a45be27cd926c889f9551f','responses','call_1a2ce10b46d22b9ebaf332152b17ae4','responses','local','local','pay','','approval','open',1798753531044,NULL,NULL,NULL,'[]',NULL,'{"reason":"","roles":[],"quorum":1,"allow_requester":true,"authors":[],"expires_ms":null,"details":null}','{"cents":5}','{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"}');
INSERT INTO interrupts VALUES('int_1a2ce10b5416cd16df22fcf487f243b','anthropic','call_1a2ce10b532a9c646a0a74641b72c11','anthropic','local','local','pay','','approval','open',1798753531201,NULL,NULL,NULL,'[]',NULL,'{"reason":"","roles":[],"quorum":1,"allow_requester":true,"authors":[],"expires_ms":null,"details":null}','{"cents":5}','{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"}');
INSERT INTO interrupts VALUES('int_1a2ce10b5d7f1935db4a7cac5f85820','gemini','call_1a2ce10b5ac25e160096affdb8e4a82','gemini','local','local','pay','','approval','open',1798753531351,NULL,NULL,NULL,'[]',NULL,'{"reason":"","roles":[],"quorum":1,"allow_requester":true,"authors":[],"expires_ms":null,"details":null}','{"cents":5}','{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"}');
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
	hidden TEXT, 
	CONSTRAINT messages_key PRIMARY KEY (thread_id, "key"), 
	CONSTRAINT messages_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
INSERT INTO messages VALUES('chat',2,0,1798753529930,'msg_edeabeb9897443d08a53db95','user','af2ec2fec3c6cdcd84de4749',0,0,1,NULL,'{"id":"msg_edeabeb9897443d08a53db95","role":"user","content":"Pay 5 if there is enough"}',NULL);
INSERT INTO messages VALUES('chat',3,2,1798753529982,'rsn_1a2ce10b06a0455088fe19ee614096f','reasoning','',0,0,0,NULL,'{"id":"rsn_1a2ce10b06a0455088fe19ee614096f","role":"reasoning","content":"About first."}',NULL);
INSERT INTO messages VALUES('chat',4,3,1798753529982,'msg_1a2ce10b06ab79d479d7ec2529755eb','assistant','',0,0,0,NULL,'{"id":"msg_1a2ce10b06ab79d479d7ec2529755eb","role":"assistant","toolCalls":[{"id":"call_1a2ce10b0745ca47192699d463ccc76","type":"function","function":{"name":"balance","arguments":"{}"}}]}','{"replay":{"issuer":"057415f720b6c722659f3fc4","message":{"reasoning_content":"About first."},"calls":[{"id":"call_first","extra_content":{"google":{"thought_signature":"VGhlIHNpZ25hdHVyZSBvZiBmaXJzdC4="}}}]}}');
INSERT INTO messages VALUES('chat',5,4,1798753530015,'msg_1a2ce10b09f595a1478ccf57e29508f','tool','',0,0,0,NULL,'{"id":"msg_1a2ce10b09f595a1478ccf57e29508f","role":"tool","toolCallId":"call_1a2ce10b0745ca47192699d463ccc76","content":"It holds 100","metadata":{"status":"succeeded"}}',NULL);
INSERT INTO messages VALUES('chat',6,5,1798753530034,'rsn_1a2ce10b0a7a0d54ede693cdb4d5ba4','reasoning','',0,0,0,NULL,'{"id":"rsn_1a2ce10b0a7a0d54ede693cdb4d5ba4","role":"reasoning","content":"About second."}',NULL);
INSERT INTO messages VALUES('chat',7,6,1798753530034,'msg_1a2ce10b0a7e0335e2f9de38af0fa9a','assistant','',0,0,0,NULL,'{"id":"msg_1a2ce10b0a7e0335e2f9de38af0fa9a","role":"assistant","content":"Paying.","toolCalls":[{"id":"call_1a2ce10b0aa147f51904bed87cfc001","type":"function","function":{"name":"pay","arguments":"{\"cents\": 5}"}}]}','{"replay":{"issuer":"057415f720b6c722659f3fc4","message":{"reasoning_content":"About second."},"calls":[{"id":"call_second","extra_content":{"google":{"thought_signature":"VGhlIHNpZ25hdHVyZSBvZiBzZWNvbmQu"}}}]}}');
INSERT INTO messages VALUES('responses',2,0,1798753530064,'msg_67052b88e34bb10c482b5471','user','af2ec2fec3c6cdcd84de4749',0,0,1,NULL,'{"id":"msg_67052b88e34bb10c482b5471","role":"user","content":"Pay 5 if there is enough"}',NULL);
INSERT INTO messages VALUES('responses',3,2,1798753530924,'msg_1a2ce10b0dacba66ca3608507e10fe9','assistant','',0,0,0,NULL,'{"id":"msg_1a2ce10b0dacba66ca3608507e10fe9","role":"assistant","toolCalls":[{"id":"call_1a2ce10b3ed9d3c39274fe7bf50b5de","type":"function","function":{"name":"balance","arguments":"{}"}}]}','{"replay":{"issuer":"4e73725228bf10548fcba494","message":{"reasoning_items":[{"id":"rs_b8f143b149994555bba78de7","type":"reasoning","encrypted_content":"VGhlIHNpZ25hdHVyZSBvZiBmaXJzdC4=","summary":[]}]},"calls":[{"id":"call_first"}]}}');
INSERT INTO messages VALUES('responses',4,3,1798753530931,'msg_1a2ce10b43342a580ad79dfcc095f66','tool','',0,0,0,NULL,'{"id":"msg_1a2ce10b43342a580ad79dfcc095f66","role":"tool","toolCallId":"call_1a2ce10b3ed9d3c39274fe7bf50b5de","content":"It holds 100","metadata":{"status":"succeeded"}}',NULL);
INSERT INTO messages VALUES('responses',5,4,1798753531042,'msg_1a2ce10b439fcce58dd38a0fc9f412f','assistant','',0,0,0,NULL,'{"id":"msg_1a2ce10b439fcce58dd38a0fc9f412f","role":"assistant","content":"Paying.","toolCalls":[{"id":"call_1a2ce10b46d22b9ebaf332152b17ae4","type":"function","function":{"name":"pay","arguments":"{\"cents\": 5}"}}]}','{"replay":{"issuer":"4e73725228bf10548fcba494","message":{"reasoning_items":[{"id":"rs_96da4a7e7c914159bd7b8322","type":"reasoning","encrypted_content":"VGhlIHNpZ25hdHVyZSBvZiBzZWNvbmQu","summary":[]}]},"calls":[{"id":"call_second"}]}}');
INSERT INTO messages VALUES('anthropic',2,0,1798753531060,'msg_d661df6309fd6972cee91019','user','af2ec2fec3c6cdcd84de4749',0,0,1,NULL,'{"id":"msg_d661df6309fd6972cee91019","role":"user","content":"Pay 5 if there is enough"}',NULL);
INSERT INTO messages VALUES('anthropic',3,2,1798753531141,'msg_1a2ce10b4ba323ee13e98dcac6940ff','assistant','',0,0,0,NULL,'{"id":"msg_1a2ce10b4ba323ee13e98dcac6940ff","role":"assistant","toolCalls":[{"id":"call_1a2ce10b4e29d1ce196a9b4e3d8614a","type":"function","function":{"name":"balance","arguments":"{}"}}]}','{"replay":{"issuer":"5cb012f6ff17bcefdb0d7f99","message":{"thinking_blocks":[{"type":"thinking","thinking":"","signature":"VGhlIHNpZ25hdHVyZSBvZiBmaXJzdC4=","index":0}]},"calls":[{"id":"call_first"}]}}');
INSERT INTO messages VALUES('anthropic',4,3,1798753531155,'msg_1a2ce10b51336a5cf9f6ae03349b0c0','tool','',0,0,0,NULL,'{"id":"msg_1a2ce10b51336a5cf9f6ae03349b0c0","role":"tool","toolCallId":"call_1a2ce10b4e29d1ce196a9b4e3d8614a","content":"It holds 100","metadata":{"status":"succeeded"}}',NULL);
INSERT INTO messages VALUES('anthropic',5,4,1798753531199,'msg_1a2ce10b5170133330ddee26b0c0fb9','assistant','',0,0,0,NULL,'{"id":"msg_1a2ce10b5170133330ddee26b0c0fb9","role":"assistant","content":"Paying.","toolCalls":[{"id":"call_1a2ce10b532a9c646a0a74641b72c11","type":"function","function":{"name":"pay","arguments":"{\"cents\": 5}"}}]}','{"replay":{"issuer":"5cb012f6ff17bcefdb0d7f99","message":{"thinking_blocks":[{"type":"thinking","thinking":"","signature":"VGhlIHNpZ25hdHVyZSBvZiBzZWNvbmQu","index":0}]},"calls":[{"id":"call_second"}]}}');
INSERT INTO messages VALUES('gemini',2,0,1798753531210,'msg_7ee6613a51356357ce60f19a','user','af2ec2fec3c6cdcd84de4749',0,0,1,NULL,'{"id":"msg_7ee6613a51356357ce60f19a","role":"user","content":"Pay 5 if there is enough"}',NULL);
INSERT INTO messages VALUES('gemini',3,2,1798753531270,'msg_1a2ce10b54ee305bae03b9f977ee5eb','assistant','',0,0,0,NULL,'{"id":"msg_1a2ce10b54ee305bae03b9f977ee5eb","role":"assistant","toolCalls":[{"id":"call_1a2ce10b570373edeb151404985cdf8","type":"function","function":{"name":"balance","arguments":"{}"}}]}','{"replay":{"issuer":"8d8afb9fd71f19158d2ab9cd","message":{"provider_specific_fields":{"thought_signatures":["VGhlIHNpZ25hdHVyZSBvZiBmaXJzdC4="]}},"calls":[{"id":"call_first__thought__VGhlIHNpZ25hdHVyZSBvZiBmaXJzdC4=","provider_specific_fields":{"thought_signature":"VGhlIHNpZ25hdHVyZSBvZiBmaXJzdC4="}}]}}');
INSERT INTO messages VALUES('gemini',4,3,1798753531287,'msg_1a2ce10b59703948e2d43491488ee76','tool','',0,0,0,NULL,'{"id":"msg_1a2ce10b59703948e2d43491488ee76","role":"tool","toolCallId":"call_1a2ce10b570373edeb151404985cdf8","content":"It holds 100","metadata":{"status":"succeeded"}}',NULL);
INSERT INTO messages VALUES('gemini',5,4,1798753531342,'msg_1a2ce10b59bcd190e4ce3c26c9f259f','assistant','',0,0,0,NULL,'{"id":"msg_1a2ce10b59bcd190e4ce3c26c9f259f","role":"assistant","content":"Paying.","toolCalls":[{"id":"call_1a2ce10b5ac25e160096affdb8e4a82","type":"function","function":{"name":"pay","arguments":"{\"cents\": 5}"}}]}','{"replay":{"issuer":"8d8afb9fd71f19158d2ab9cd","message":{"provider_specific_fields":{"thought_signatures":["VGhlIHNpZ25hdHVyZSBvZiBzZWNvbmQu"]}},"calls":[{"id":"call_second__thought__VGhlIHNpZ25hdHVyZSBvZiBzZWNvbmQu","provider_specific_fields":{"thought_signature":"VGhlIHNpZ25hdHVyZSBvZiBzZWNvbmQu"}}]}}');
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
	request TEXT, 
	CONSTRAINT runs_key PRIMARY KEY ("key"), 
	CONSTRAINT runs_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE, 
	CONSTRAINT one_run_for_each_id UNIQUE (thread_id, id)
);
INSERT INTO runs VALUES('r_1a2ce10b031c3759224a09997544317','chat','run_1a2ce10b028e6b9944199a8c4911bf9','direct','cce24101f84359b130d2138f','ended',0,0,0,0,0,0,1,1798753529905,1,0,2,534,1,1,0.0,'{"type":"RUN_FINISHED","timestamp":1798753530044,"threadId":"chat","runId":"run_1a2ce10b028e6b9944199a8c4911bf9","outcome":{"type":"interrupt","interrupts":[{"id":"int_1a2ce10b0baa8ea9c4fa1ef24734d90","reason":"tool_call","message":"Allow pay?","toolCallId":"call_1a2ce10b0aa147f51904bed87cfc001","responseSchema":{"type":"object","properties":{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"},"remember":{"type":"string","enum":["thread"]}},"required":["approved"]},"metadata":{"kind":"approval","tool":"pay","args":{"cents":5},"parameters":{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"},"roles":[],"quorum":1,"allowRequester":true,"requester":"local","approvedBy":[],"canRemember":true}}]},"usage":[{"provider":"openai","model":"qwen3-8b","inputTokens":524,"outputTokens":10,"totalTokens":534}]}','{"id":"local","roles":["*"],"agents":null,"guest":false}','[{"provider":"openai","model":"qwen3-8b","inputTokens":524,"outputTokens":10,"totalTokens":534}]','{}',NULL,NULL);
INSERT INTO runs VALUES('r_1a2ce10b0cfa6860aa7e87c06339c77','responses','run_1a2ce10b0cf65e69e06aa9a4b65ccb3','direct','883dd0fc0c847da01d8d164d','ended',0,0,0,0,0,0,1,1798753530063,1,0,2,582,1,1,6.2199999999999994008e-05,'{"type":"RUN_FINISHED","timestamp":1798753531045,"threadId":"responses","runId":"run_1a2ce10b0cf65e69e06aa9a4b65ccb3","outcome":{"type":"interrupt","interrupts":[{"id":"int_1a2ce10b4a45be27cd926c889f9551f","reason":"tool_call","message":"Allow pay?","toolCallId":"call_1a2ce10b46d22b9ebaf332152b17ae4","responseSchema":{"type":"object","properties":{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"},"remember":{"type":"string","enum":["thread"]}},"required":["approved"]},"metadata":{"kind":"approval","tool":"pay","args":{"cents":5},"parameters":{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"},"roles":[],"quorum":1,"allowRequester":true,"requester":"local","approvedBy":[],"canRemember":true}}]},"usage":[{"provider":"openai","model":"responses/gpt-6-luna","inputTokens":572,"outputTokens":10,"totalTokens":582}]}','{"id":"local","roles":["*"],"agents":null,"guest":false}','[{"provider":"openai","model":"responses/gpt-6-luna","inputTokens":572,"outputTokens":10,"totalTokens":582}]','{}',NULL,NULL);
INSERT INTO runs VALUES('r_1a2ce10b4b3e0136c29fad2904caf82','anthropic','run_1a2ce10b4b2698b65c36d00c4382dc9','direct','6f71244db38c96d2e62a485d','ended',0,0,0,0,0,0,1,1798753531059,1,0,2,484,1,1,0.0010479999999999998865,'{"type":"RUN_FINISHED","timestamp":1798753531202,"threadId":"anthropic","runId":"run_1a2ce10b4b2698b65c36d00c4382dc9","outcome":{"type":"interrupt","interrupts":[{"id":"int_1a2ce10b5416cd16df22fcf487f243b","reason":"tool_call","message":"Allow pay?","toolCallId":"call_1a2ce10b532a9c646a0a74641b72c11","responseSchema":{"type":"object","properties":{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"},"remember":{"type":"string","enum":["thread"]}},"required":["approved"]},"metadata":{"kind":"approval","tool":"pay","args":{"cents":5},"parameters":{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"},"roles":[],"quorum":1,"allowRequester":true,"requester":"local","approvedBy":[],"canRemember":true}}]},"usage":[{"provider":"anthropic","model":"claude-sonnet-5-5","inputTokens":474,"outputTokens":10,"totalTokens":484}]}','{"id":"local","roles":["*"],"agents":null,"guest":false}','[{"provider":"anthropic","model":"claude-sonnet-5-5","inputTokens":474,"outputTokens":10,"totalTokens":484}]','{}',NULL,NULL);
INSERT INTO runs VALUES('r_1a2ce10b549e48d7ff26e434353bf58','gemini','run_1a2ce10b5492a275b253d775e1f5bda','direct','1781137fc3b7d85d179b3a45','ended',0,0,0,0,0,0,1,1798753531209,1,0,2,410,1,1,0.00033750000000000001786,'{"type":"RUN_FINISHED","timestamp":1798753531351,"threadId":"gemini","runId":"run_1a2ce10b5492a275b253d775e1f5bda","outcome":{"type":"interrupt","interrupts":[{"id":"int_1a2ce10b5d7f1935db4a7cac5f85820","reason":"tool_call","message":"Allow pay?","toolCallId":"call_1a2ce10b5ac25e160096affdb8e4a82","responseSchema":{"type":"object","properties":{"approved":{"type":"boolean"},"reason":{"type":"string"},"editedArgs":{"type":"object"},"remember":{"type":"string","enum":["thread"]}},"required":["approved"]},"metadata":{"kind":"approval","tool":"pay","args":{"cents":5},"parameters":{"additionalProperties":false,"properties":{"cents":{"type":"integer"}},"required":["cents"],"type":"object"},"roles":[],"quorum":1,"allowRequester":true,"requester":"local","approvedBy":[],"canRemember":true}}]},"usage":[{"provider":"gemini","model":"gemini-3.8-flash","inputTokens":400,"outputTokens":10,"totalTokens":410}]}','{"id":"local","roles":["*"],"agents":null,"guest":false}','[{"provider":"gemini","model":"gemini-3.8-flash","inputTokens":400,"outputTokens":10,"totalTokens":410}]','{}',NULL,NULL);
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
	interrupts TEXT NOT NULL, 
	CONSTRAINT tasks_key PRIMARY KEY (id), 
	CONSTRAINT tasks_id_exists FOREIGN KEY(id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE TABLE thread_attachments (
	thread_id TEXT NOT NULL, 
	attachment_id TEXT NOT NULL, 
	filename TEXT NOT NULL, 
	position BIGINT NOT NULL, 
	CONSTRAINT thread_attachments_key PRIMARY KEY (thread_id, attachment_id), 
	CONSTRAINT thread_attachments_attachment_id_exists FOREIGN KEY(attachment_id) REFERENCES attachments (id), 
	CONSTRAINT thread_attachments_thread_id_exists FOREIGN KEY(thread_id) REFERENCES threads (id) ON DELETE CASCADE
);
CREATE TABLE passages (
	id INTEGER NOT NULL, 
	document_id TEXT NOT NULL, 
	agent TEXT NOT NULL, 
	thread_id TEXT, 
	owner TEXT, 
	start BIGINT NOT NULL, 
	text TEXT NOT NULL, 
	heading TEXT NOT NULL, 
	words TEXT NOT NULL, 
	CONSTRAINT passages_key PRIMARY KEY (id), 
	CONSTRAINT passages_document_id_exists FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','passage_index','passage_index',0,'CREATE VIRTUAL TABLE passage_index USING fts5(
        heading, words, content=''passages'', content_rowid=''id'', tokenize=''porter unicode61''
    )');
CREATE TABLE IF NOT EXISTS 'passage_index_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO passage_index_data VALUES(1,X'');
INSERT INTO passage_index_data VALUES(10,X'00000000000000');
CREATE TABLE IF NOT EXISTS 'passage_index_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS 'passage_index_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
CREATE TABLE IF NOT EXISTS 'passage_index_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO passage_index_config VALUES('version',4);
CREATE INDEX attachments_by_expiry ON attachments (keep_until);
CREATE INDEX attachments_by_owner ON attachments (owner, keep_until);
CREATE INDEX audit_by_owner ON audit (owner, id);
CREATE INDEX audit_by_thread ON audit (thread_id, id);
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX outbox_by_due ON outbox (target, due, id);
CREATE INDEX running_threads ON threads (owner, status) WHERE status = 'running' AND root IS NULL;
CREATE INDEX threads_by_owner ON threads (owner, archived, updated_at, id) WHERE root IS NULL;
CREATE INDEX threads_by_root ON threads (root) WHERE root IS NOT NULL;
CREATE INDEX threads_by_time ON threads (archived, updated_at, id) WHERE root IS NULL;
CREATE INDEX calls_by_thread ON calls (thread_id, open);
CREATE INDEX documents_by_agent ON documents (agent, updated_at, id);
CREATE INDEX documents_by_owner ON documents (owner, updated_at, id);
CREATE INDEX documents_by_thread_id ON documents (thread_id, updated_at, id);
CREATE INDEX documents_by_time ON documents (updated_at, id);
CREATE INDEX interrupts_by_root ON interrupts (root, status) WHERE root IS NOT NULL;
CREATE INDEX interrupts_by_thread ON interrupts (thread_id, status);
CREATE UNIQUE INDEX one_open_interrupt_for_each_call ON interrupts (call_id) WHERE status = 'open';
CREATE INDEX open_interrupts_by_created_at ON interrupts (created_at, id) WHERE status = 'open';
CREATE INDEX open_interrupts_by_deadline ON interrupts (deadline) WHERE status = 'open';
CREATE INDEX open_interrupts_by_owner ON interrupts (owner, created_at, id) WHERE status = 'open';
CREATE INDEX open_interrupts_by_role ON interrupts (role, created_at, id) WHERE status = 'open';
CREATE INDEX messages_by_id ON messages (thread_id, id);
CREATE UNIQUE INDEX one_live_run_for_each_thread ON runs (thread_id) WHERE status = 'live';
CREATE INDEX runs_by_status ON runs (thread_id, status, position);
CREATE INDEX tasks_at_work ON tasks (root, active);
CREATE INDEX tasks_by_call ON tasks (call_id);
CREATE INDEX tasks_by_status ON tasks (root, status, unmet, busy, number);
CREATE INDEX tasks_by_supervisor ON tasks (supervisor, settled);
CREATE INDEX threads_by_attachment ON thread_attachments (attachment_id);
CREATE INDEX passages_by_document ON passages (document_id);
CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
        INSERT INTO passage_index(rowid, heading, words) VALUES (new.id, new.heading, new.words);
    END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
        INSERT INTO passage_index(passage_index, rowid, heading, words)
        VALUES ('delete', old.id, old.heading, old.words);
    END;
CREATE TRIGGER audit_refuses_update BEFORE UPDATE ON audit BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END;
CREATE TRIGGER audit_refuses_delete BEFORE DELETE ON audit BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END;
PRAGMA writable_schema=OFF;
COMMIT;

BEGIN TRANSACTION;
CREATE TABLE actions (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number INTEGER NOT NULL,
    person INTEGER NOT NULL,
    doc BLOB NOT NULL,
    UNIQUE (campaign, number)
);
INSERT INTO "actions" VALUES(1,1,1456074443980800017,CAST('{"number":1,"person":1456074443980800017,"clock":{"real":1767225600000}}' AS BLOB));
INSERT INTO "actions" VALUES(1,2,1456074443980800018,CAST('{"number":2,"person":1456074443980800018,"characters":{"1":null}}' AS BLOB));
INSERT INTO "actions" VALUES(1,3,1456074443980800018,CAST('{"number":3,"person":1456074443980800018,"characters":{"1":{"id":1,"name":"Fred","owner":1456074443980800018,"sheet":{"stats":{"fortitude":9},"bonuses":{"poison":14}},"open":{}}}}' AS BLOB));
INSERT INTO "actions" VALUES(1,4,1456074443980800018,CAST('{"number":4,"person":1456074443980800018,"characters":{"1":{"id":1,"name":"Fred","owner":1456074443980800018,"sheet":{"stats":{"fortitude":9},"bonuses":{"poison":14},"tolerances":["Ale"]},"open":{}}}}' AS BLOB));
INSERT INTO "actions" VALUES(1,5,1456074443980800017,CAST('{"number":5,"person":1456074443980800017,"homebrew":{"4625597672724":[null,{"poison":{"name":"Adder","immediate_effect":2,"resist_penalty":-10,"active_resists":8,"duration":{"seconds":1800},"max_effect":5,"onset":{"seconds":600},"first_effect":{"resist_poison":-10,"text":"Cramps spread from the bite."},"each_failure":{"damage":1},"each_level":{},"lasting":{"every":{"seconds":43200},"damage":1,"text":"A swollen, weeping wound."},"description":"Hardly noticed, then an afternoon of pain.","source":"House values, based on Spider Bite."},"author":1456074443980800017}]},"secret":true}' AS BLOB));
INSERT INTO "actions" VALUES(1,6,1456074443980800017,CAST('{"number":6,"person":1456074443980800017,"characters":{"1":{"id":1,"name":"Fred","owner":1456074443980800018,"sheet":{"stats":{"fortitude":9},"bonuses":{"poison":14},"tolerances":["Ale"]},"open":{},"rolls":"manual"}}}' AS BLOB));
INSERT INTO "actions" VALUES(1,7,1456074443980800018,CAST('{"number":7,"person":1456074443980800018,"characters":{"1":{"id":1,"name":"Fred","owner":1456074443980800018,"sheet":{"stats":{"fortitude":9},"bonuses":{"poison":14},"tolerances":["Ale"]},"open":{"body":{"poisonings":[{"poison":{"name":"Snake Bite","immediate_effect":2,"resist_penalty":0,"active_resists":20,"duration":{"seconds":3600},"max_effect":7,"serving_grams":1.0,"first_effect":{"resist_poison":-30},"each_failure":{"resist_poison":-10},"each_level":{},"lasting":{"every":{"seconds":86400},"damage":3}},"course":{"level":2},"due":0,"active_resists":20}]},"ask":{"token":951822978304042649,"roll":{"kind":"poison","at":0,"terms":[["Resist Poison",80]],"poison":"Snake Bite","number":1,"out_of":20},"remind_at":25200000},"places":{"Snake Bite":[1456074443980800015]}},"rolls":"manual"}}}' AS BLOB));
INSERT INTO "actions" VALUES(1,8,1456074443980800017,CAST('{"number":8,"person":1456074443980800017,"characters":{"1":{"id":1,"name":"Fred","owner":1456074443980800018,"sheet":{"stats":{"fortitude":9},"bonuses":{"poison":14},"tolerances":["Ale"]},"open":{"body":{"poisonings":[{"poison":{"name":"Snake Bite","immediate_effect":2,"resist_penalty":0,"active_resists":20,"duration":{"seconds":3600},"max_effect":7,"serving_grams":1.0,"first_effect":{"resist_poison":-30},"each_failure":{"resist_poison":-10},"each_level":{},"lasting":{"every":{"seconds":86400},"damage":3}},"course":{"level":3,"drift":10,"worst":2,"stacks":1},"due":3600,"active_resists":20,"rolled":1}],"reactions":[{"poison":"Snake Bite","until":10800,"failure":1,"level":2,"tier":"small"}],"failures":1,"last_felt":{"snakebite":0}},"places":{"Snake Bite":[1456074443980800015]}},"rolls":"manual"}}}' AS BLOB));
INSERT INTO "actions" VALUES(1,9,1456074443980800017,CAST('{"number":9,"person":1456074443980800017,"characters":{"2":null}}' AS BLOB));
INSERT INTO "actions" VALUES(1,10,1456074443980800017,CAST('{"number":10,"person":1456074443980800017,"characters":{"3":null}}' AS BLOB));
INSERT INTO "actions" VALUES(1,11,1456074443980800017,CAST('{"number":11,"person":1456074443980800017,"characters":{"1":{"id":1,"name":"Fred","owner":1456074443980800018,"sheet":{"stats":{"fortitude":9},"bonuses":{"poison":14},"tolerances":["Ale"]},"open":{"body":{"poisonings":[{"poison":{"name":"Snake Bite","immediate_effect":2,"resist_penalty":0,"active_resists":20,"duration":{"seconds":3600},"max_effect":7,"serving_grams":1.0,"first_effect":{"resist_poison":-30},"each_failure":{"resist_poison":-10},"each_level":{},"lasting":{"every":{"seconds":86400},"damage":3}},"course":{"level":3,"drift":10,"worst":2,"stacks":1},"due":3600,"active_resists":20,"rolled":1}],"reactions":[{"poison":"Snake Bite","until":10800,"failure":1,"level":2,"tier":"small","chosen":true}],"penalties":[{"poison":"Snake Bite","until":10800,"failure":1,"text":"Sees double, −20 to all resists","all_resists":-20}],"failures":1,"last_felt":{"snakebite":0}},"places":{"Snake Bite":[1456074443980800015]}},"rolls":"manual"},"3":{"id":3,"name":"Scout","open":{"body":{"poisonings":[{"poison":{"name":"Tranquilizer","immediate_effect":7,"resist_penalty":-10,"active_resists":5,"duration":{"rounds":1},"max_effect":7,"first_effect":{},"each_failure":{},"each_level":{},"lasting":{"every":{"seconds":3600},"all_resists":-10,"text":"Groggy."}},"course":{"level":7,"drift":10,"worst":7},"due":10,"active_resists":5,"rolled":1}],"reactions":[{"poison":"Tranquilizer","until":10800,"failure":1,"level":7,"tier":"crippling","called":"knockout"}],"unconscious":{"due":3600,"modifier":-40},"failures":1,"last_felt":{"tranquilizer":0}},"offers":{"soften":[717870200852397873,"Tranquilizer"],"wake":[324101055323759913,"Tranquilizer"]},"places":{"Tranquilizer":[1456074443980800015],"":[1456074443980800015]}}}},"clock":{"real":1767225600000,"paused":true}}' AS BLOB));
INSERT INTO "actions" VALUES(1,12,1456074443980800017,CAST('{"number":12,"person":1456074443980800017,"characters":{"1":{"id":1,"name":"Fred","owner":1456074443980800018,"sheet":{"stats":{"fortitude":9},"bonuses":{"poison":14},"tolerances":["Ale"]},"open":{"body":{"poisonings":[{"poison":{"name":"Snake Bite","immediate_effect":2,"resist_penalty":0,"active_resists":20,"duration":{"seconds":3600},"max_effect":7,"serving_grams":1.0,"first_effect":{"resist_poison":-30},"each_failure":{"resist_poison":-10},"each_level":{},"lasting":{"every":{"seconds":86400},"damage":3}},"course":{"level":3,"drift":10,"worst":2,"stacks":1},"due":3600,"active_resists":20,"rolled":1}],"reactions":[{"poison":"Snake Bite","until":10800,"failure":1,"level":2,"tier":"small","chosen":true}],"penalties":[{"poison":"Snake Bite","until":10800,"failure":1,"text":"Sees double, −20 to all resists","all_resists":-20}],"failures":1,"last_felt":{"snakebite":0}},"ask":{"token":1122027134086994356,"roll":{"kind":"poison","at":3600,"terms":[["Resist Poison",80],["drift",10],["First Effect",-30],["failures felt",-10],["Snake Bite penalty",-20]],"poison":"Snake Bite","number":2,"out_of":20},"remind_at":25200000},"places":{"Snake Bite":[1456074443980800015]}},"rolls":"manual"}},"secret":true}' AS BLOB));
CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Never reused, so an old button finds nothing.
    guild INTEGER NOT NULL,
    scope INTEGER NOT NULL,  -- A channel or category, or 0 for the rest of the server.
    wake_at INTEGER,
    doc BLOB NOT NULL,
    UNIQUE (guild, scope)
);
INSERT INTO "campaigns" VALUES(1,1456074443980800012,0,NULL,CAST('{"id":1,"guild":1456074443980800012,"scope":0,"clock":{"real":1767225600000,"game":3600000,"paused":true},"last_gm":1456074443980800017,"players":{"1456074443980800018":{"quiet":{"start":1380,"end":480,"zone":"Europe/Berlin"}}},"agenda":{"2":[null,null],"3":[3640,null],"1":[4800,25200000]},"actions":12,"unpruned":34,"seen":1767225600000}' AS BLOB));
CREATE TABLE characters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    name TEXT NOT NULL,
    owner INTEGER NOT NULL,
    hidden INTEGER NOT NULL,
    chosen INTEGER NOT NULL,
    doc BLOB NOT NULL
);
INSERT INTO "characters" VALUES(1,1,'Fred',1456074443980800018,0,0,CAST('{"id":1,"name":"Fred","owner":1456074443980800018,"sheet":{"stats":{"fortitude":9},"bonuses":{"poison":14},"tolerances":["Ale"]},"open":{"body":{"poisonings":[{"poison":{"name":"Snake Bite","immediate_effect":2,"resist_penalty":0,"active_resists":20,"duration":{"seconds":3600},"max_effect":7,"serving_grams":1.0,"first_effect":{"resist_poison":-30},"each_failure":{"resist_poison":-10},"each_level":{},"lasting":{"every":{"seconds":86400},"damage":3}},"course":{"level":3,"drift":10,"worst":2,"stacks":1},"due":3600,"active_resists":20,"rolled":1}],"reactions":[{"poison":"Snake Bite","until":10800,"failure":1,"level":2,"tier":"small","chosen":true}],"penalties":[{"poison":"Snake Bite","until":10800,"failure":1,"text":"Sees double, −20 to all resists","all_resists":-20}],"failures":1,"last_felt":{"snakebite":0}},"ask":{"token":1122027134086994356,"roll":{"kind":"poison","at":3600,"terms":[["Resist Poison",80],["drift",10],["First Effect",-30],["failures felt",-10],["Snake Bite penalty",-20]],"poison":"Snake Bite","number":2,"out_of":20},"remind_at":25200000},"places":{"Snake Bite":[1456074443980800015]}},"secrets":{"238635894641222":{"body":{"poisonings":[{"poison":{"name":"Morphine","immediate_effect":4,"resist_penalty":-10,"active_resists":5,"duration":{"seconds":1200},"max_effect":7,"first_effect":{"text":"Feels no pain."},"each_failure":{},"each_level":{},"lasting":{"every":{"seconds":7200},"all_resists":-10,"text":"Groggy and queasy."}},"course":{"level":3,"drift":-10},"due":4800,"active_resists":5,"rolled":1}]},"places":{"Morphine":[1456074443980800015]},"poison":"Morphine","keeper":1456074443980800017}},"rolls":"manual"}' AS BLOB));
INSERT INTO "characters" VALUES(2,1,'Guard',0,0,0,CAST('{"id":2,"name":"Guard","open":{"body":{"poisonings":[{"poison":{"name":"Cyanide","immediate_effect":9,"resist_penalty":-30,"active_resists":5,"duration":{"rounds":1},"first_effect":{},"each_failure":{"red":1},"each_level":{},"lasting":{"every":{"seconds":21600},"damage":1,"text":"Short of breath."}},"course":{"level":9,"drift":10,"worst":9},"due":10,"active_resists":5,"rolled":1}],"reactions":[{"poison":"Cyanide","until":604800,"failure":1,"level":9,"tier":"crippling","called":"death"}],"red":1,"dying":{"kind":"death","at":0,"poison":"Cyanide","modifier":-40,"failure":1},"failures":1,"last_felt":{"cyanide":0}},"ask":{"token":902103454754714218},"places":{"Cyanide":[1456074443980800015]}}}' AS BLOB));
INSERT INTO "characters" VALUES(3,1,'Scout',0,0,0,CAST('{"id":3,"name":"Scout","open":{"body":{"poisonings":[{"poison":{"name":"Tranquilizer","immediate_effect":7,"resist_penalty":-10,"active_resists":5,"duration":{"rounds":1},"max_effect":7,"first_effect":{},"each_failure":{},"each_level":{},"lasting":{"every":{"seconds":3600},"all_resists":-10,"text":"Groggy."}},"course":{"level":3,"drift":-30,"worst":7},"due":3640,"active_resists":5,"rolled":5}],"reactions":[{"poison":"Tranquilizer","until":10800,"failure":1,"level":7,"tier":"crippling","called":"knockout"}],"failures":1,"last_felt":{"tranquilizer":0}},"offers":{"soften":[717870200852397873,"Tranquilizer"],"wake":[324101055323759913,"Tranquilizer"]},"places":{"Tranquilizer":[1456074443980800015],"":[1456074443980800015]}}}' AS BLOB));
CREATE TABLE departures (guild INTEGER PRIMARY KEY, erase_at INTEGER NOT NULL);
CREATE TABLE drafts (
    token INTEGER NOT NULL UNIQUE,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    person INTEGER NOT NULL,
    purpose TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    doc BLOB NOT NULL
);
INSERT INTO "drafts" VALUES(797365579677709182,1,1456074443980800017,'serve',1767830400000,CAST('{"order":{"poison":"cyanide"},"characters":[2]}' AS BLOB));
INSERT INTO "drafts" VALUES(822278053256799494,1,1456074443980800017,'serve',1767830400000,CAST('{"order":{"poison":"tranquilizer"},"characters":[3]}' AS BLOB));
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    action INTEGER NOT NULL,
    character INTEGER NOT NULL,
    audience INTEGER NOT NULL,  -- 0 everyone, -1 GMs, or a user, who sees it with the GMs.
    undone INTEGER NOT NULL DEFAULT 0,
    doc BLOB NOT NULL
);
INSERT INTO "history" VALUES(1,1,1,0,0,0,CAST('{"at":0,"events":[{"type":"Noted","text":"The clock is paused at day 1, 00:00:00."}],"by":1456074443980800017}' AS BLOB));
INSERT INTO "history" VALUES(2,1,2,1,0,0,CAST('{"at":0,"events":[{"type":"Noted","text":"Set: Fortitude 9, Resist Poison 80."}],"character":1,"name":"Fred","owner":1456074443980800018,"by":1456074443980800018}' AS BLOB));
INSERT INTO "history" VALUES(3,1,3,1,0,0,CAST('{"at":0,"events":[{"type":"Noted","text":"Has tolerance to Ale."}],"character":1,"name":"Fred","owner":1456074443980800018,"by":1456074443980800018}' AS BLOB));
INSERT INTO "history" VALUES(4,1,4,1,0,0,CAST('{"at":0,"events":[{"type":"Noted","text":"Roll mode: manual."}],"character":1,"name":"Fred","owner":1456074443980800018,"by":1456074443980800018}' AS BLOB));
INSERT INTO "history" VALUES(5,1,5,0,-1,0,CAST('{"at":0,"events":[{"type":"Noted","text":"Homebrew created: Adder."}],"audience":-1,"by":1456074443980800017}' AS BLOB));
INSERT INTO "history" VALUES(6,1,6,1,0,0,CAST('{"at":0,"events":[{"type":"Exposed","poison":"Snake Bite","level":2,"servings":1,"active_resists":20,"duration":{"seconds":3600},"due":0}],"character":1,"name":"Fred","owner":1456074443980800018,"by":1456074443980800017}' AS BLOB));
INSERT INTO "history" VALUES(7,1,7,1,0,0,CAST('{"at":0,"events":[{"type":"Rolled","roll":{"kind":"poison","at":0,"terms":[["Resist Poison",80]],"poison":"Snake Bite","number":1,"out_of":20},"die":90,"success":false},{"type":"Felt","level":2},{"type":"Struck","effect":{"resist_poison":-30},"first":true},{"type":"Struck","effect":{"resist_poison":-10}},{"type":"Continues","due":3600,"level":3}],"character":1,"name":"Fred","owner":1456074443980800018,"by":1456074443980800018,"entered":true}' AS BLOB));
INSERT INTO "history" VALUES(8,1,8,1,0,0,CAST('{"at":0,"events":[{"type":"Noted","text":"Small penalty from Snake Bite: Sees double, −20 to all resists."}],"character":1,"name":"Fred","owner":1456074443980800018,"by":1456074443980800017,"override":true}' AS BLOB));
INSERT INTO "history" VALUES(9,1,9,2,0,0,CAST('{"at":0,"events":[{"type":"Exposed","poison":"Cyanide","level":9,"servings":1,"active_resists":5,"duration":{"rounds":1},"due":0}],"character":2,"name":"Guard","by":1456074443980800017}' AS BLOB));
INSERT INTO "history" VALUES(10,1,9,2,0,0,CAST('{"at":0,"events":[{"type":"Rolled","roll":{"kind":"poison","at":0,"terms":[["Resist Poison",50],["Cyanide",-30]],"poison":"Cyanide","number":1,"out_of":5},"die":99,"success":false},{"type":"Felt","level":9},{"type":"Struck","effect":{"red":1}},{"type":"Hurt","damage":0,"red":1,"hitpoints":15,"total_red":1,"red_limit":6},{"type":"Called","kind":"death","modifier":-40},{"type":"Continues","due":10,"level":9}],"character":2,"name":"Guard"}' AS BLOB));
INSERT INTO "history" VALUES(11,1,9,2,0,0,CAST('{"at":0,"events":[{"type":"Rolled","roll":{"kind":"death","at":0,"terms":[["Resist Death",50],["Red",-10],["level",-40]],"poison":"Cyanide"},"die":99,"success":false},{"type":"Became","condition":"dying"}],"character":2,"name":"Guard"}' AS BLOB));
INSERT INTO "history" VALUES(12,1,10,3,0,0,CAST('{"at":0,"events":[{"type":"Exposed","poison":"Tranquilizer","level":7,"servings":1,"active_resists":5,"duration":{"rounds":1},"due":0}],"character":3,"name":"Scout","by":1456074443980800017}' AS BLOB));
INSERT INTO "history" VALUES(13,1,10,3,0,0,CAST('{"at":0,"events":[{"type":"Rolled","roll":{"kind":"poison","at":0,"terms":[["Resist Poison",50],["Tranquilizer",-10]],"poison":"Tranquilizer","number":1,"out_of":5},"die":99,"success":false},{"type":"Felt","level":7},{"type":"Called","kind":"knockout","modifier":-40},{"type":"Continues","due":10,"level":7}],"character":3,"name":"Scout"}' AS BLOB));
INSERT INTO "history" VALUES(14,1,10,3,0,0,CAST('{"at":0,"events":[{"type":"Rolled","roll":{"kind":"knockout","at":0,"terms":[["Resist Knockout",50],["level",-40]],"poison":"Tranquilizer"},"die":99,"success":false},{"type":"Became","condition":"unconscious"}],"character":3,"name":"Scout"}' AS BLOB));
INSERT INTO "history" VALUES(15,1,11,0,0,0,CAST('{"at":0,"events":[{"type":"Noted","text":"1 hour later, it is day 1, 01:00:00."}],"by":1456074443980800017}' AS BLOB));
INSERT INTO "history" VALUES(16,1,11,3,0,0,CAST('{"at":10,"events":[{"type":"Rolled","roll":{"kind":"poison","at":10,"terms":[["Resist Poison",50],["Tranquilizer",-10],["drift",10]],"poison":"Tranquilizer","number":2,"out_of":5},"die":0,"success":true},{"type":"Continues","due":20,"level":6}],"character":3,"name":"Scout"}' AS BLOB));
INSERT INTO "history" VALUES(17,1,11,3,0,0,CAST('{"at":20,"events":[{"type":"Rolled","roll":{"kind":"poison","at":20,"terms":[["Resist Poison",50],["Tranquilizer",-10]],"poison":"Tranquilizer","number":3,"out_of":5},"die":0,"success":true},{"type":"Continues","due":30,"level":5}],"character":3,"name":"Scout"}' AS BLOB));
INSERT INTO "history" VALUES(18,1,11,3,0,0,CAST('{"at":30,"events":[{"type":"Rolled","roll":{"kind":"poison","at":30,"terms":[["Resist Poison",50],["Tranquilizer",-10],["drift",-10]],"poison":"Tranquilizer","number":4,"out_of":5},"die":0,"success":true},{"type":"Continues","due":40,"level":4}],"character":3,"name":"Scout"}' AS BLOB));
INSERT INTO "history" VALUES(19,1,11,3,0,0,CAST('{"at":40,"events":[{"type":"Rolled","roll":{"kind":"poison","at":40,"terms":[["Resist Poison",50],["Tranquilizer",-10],["drift",-20]],"poison":"Tranquilizer","number":5,"out_of":5},"die":0,"success":true},{"type":"Lingers","all_resists":-10,"text":"Groggy."},{"type":"Continues","due":3640}],"character":3,"name":"Scout"}' AS BLOB));
INSERT INTO "history" VALUES(20,1,11,3,0,0,CAST('{"at":3600,"events":[{"type":"Rolled","roll":{"kind":"wake","at":3600,"terms":[["Resist Knockout",50],["Tranquilizer aftermath",-10],["level",-40],["tries",10]],"number":1},"die":0,"success":true},{"type":"Became","condition":"awake"}],"character":3,"name":"Scout"}' AS BLOB));
INSERT INTO "history" VALUES(21,1,12,1,-1,0,CAST('{"at":3600,"events":[{"type":"Exposed","poison":"Morphine","level":4,"servings":1,"active_resists":5,"duration":{"seconds":1200},"due":3600}],"character":1,"name":"Fred","owner":1456074443980800018,"track":238635894641222,"audience":-1,"by":1456074443980800017}' AS BLOB));
INSERT INTO "history" VALUES(22,1,12,1,-1,0,CAST('{"at":3600,"events":[{"type":"Rolled","roll":{"kind":"poison","at":3600,"terms":[["Resist Poison",80],["Morphine",-10],["Snake Bite effects",-40],["Snake Bite penalty",-20]],"poison":"Morphine","number":1,"out_of":5},"die":0,"success":true},{"type":"Continues","due":4800,"level":3}],"character":1,"name":"Fred","owner":1456074443980800018,"track":238635894641222,"audience":-1}' AS BLOB));
CREATE TABLE homebrew (
    guild INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    doc BLOB NOT NULL,
    UNIQUE (guild, tag)
);
INSERT INTO "homebrew" VALUES(1456074443980800012,4625597672724,CAST('{"poison":{"name":"Adder","immediate_effect":2,"resist_penalty":-10,"active_resists":8,"duration":{"seconds":1800},"max_effect":5,"onset":{"seconds":600},"first_effect":{"resist_poison":-10,"text":"Cramps spread from the bite."},"each_failure":{"damage":1},"each_level":{},"lasting":{"every":{"seconds":43200},"damage":1,"text":"A swollen, weeping wound."},"description":"Hardly noticed, then an afternoon of pain.","source":"House values, based on Spider Bite."},"author":1456074443980800017}' AS BLOB));
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    address INTEGER NOT NULL,
    pending INTEGER NOT NULL,  -- Discord has yet to get this version.
    asking INTEGER NOT NULL,  -- It is kept, once sent, to be edited into its result.
    doc BLOB NOT NULL
);
INSERT INTO "outbox" VALUES(5,1,1456074443980800015,0,1,CAST('{"campaign":1,"address":1456074443980800015,"entries":[{"at":0,"events":[{"type":"Exposed","poison":"Cyanide","level":9,"servings":1,"active_resists":5,"duration":{"rounds":1},"due":0}],"character":2,"name":"Guard","by":1456074443980800017,"offers":[["serve",797365579677709182]]},{"at":0,"events":[{"type":"Rolled","roll":{"kind":"poison","at":0,"terms":[["Resist Poison",50],["Cyanide",-30]],"poison":"Cyanide","number":1,"out_of":5},"die":99,"success":false},{"type":"Felt","level":9},{"type":"Struck","effect":{"red":1}},{"type":"Hurt","damage":0,"red":1,"hitpoints":15,"total_red":1,"red_limit":6},{"type":"Called","kind":"death","modifier":-40},{"type":"Continues","due":10,"level":9}],"character":2,"name":"Guard","offers":[["picker",1],["ask-damage",1]]},{"at":0,"events":[{"type":"Rolled","roll":{"kind":"death","at":0,"terms":[["Resist Death",50],["Red",-10],["level",-40]],"poison":"Cyanide"},"die":99,"success":false},{"type":"Became","condition":"dying"}],"character":2,"name":"Guard"},{"at":0,"character":2,"name":"Guard","ask":{"token":902103454754714218}}],"nonce":752566260065466519,"message":1456074443980800042,"id":5}' AS BLOB));
INSERT INTO "outbox" VALUES(7,1,1456074443980800015,0,1,CAST('{"campaign":1,"address":1456074443980800015,"entries":[{"at":0,"events":[{"type":"Noted","text":"1 hour later, it is day 1, 01:00:00."}],"by":1456074443980800017},{"at":10,"events":[{"type":"Rolled","roll":{"kind":"poison","at":10,"terms":[["Resist Poison",50],["Tranquilizer",-10],["drift",10]],"poison":"Tranquilizer","number":2,"out_of":5},"die":0,"success":true},{"type":"Continues","due":20,"level":6}],"character":3,"name":"Scout"},{"at":20,"events":[{"type":"Rolled","roll":{"kind":"poison","at":20,"terms":[["Resist Poison",50],["Tranquilizer",-10]],"poison":"Tranquilizer","number":3,"out_of":5},"die":0,"success":true},{"type":"Continues","due":30,"level":5}],"character":3,"name":"Scout"},{"at":30,"events":[{"type":"Rolled","roll":{"kind":"poison","at":30,"terms":[["Resist Poison",50],["Tranquilizer",-10],["drift",-10]],"poison":"Tranquilizer","number":4,"out_of":5},"die":0,"success":true},{"type":"Continues","due":40,"level":4}],"character":3,"name":"Scout"},{"at":40,"events":[{"type":"Rolled","roll":{"kind":"poison","at":40,"terms":[["Resist Poison",50],["Tranquilizer",-10],["drift",-20]],"poison":"Tranquilizer","number":5,"out_of":5},"die":0,"success":true},{"type":"Lingers","all_resists":-10,"text":"Groggy."},{"type":"Continues","due":3640}],"character":3,"name":"Scout"},{"at":3600,"events":[{"type":"Rolled","roll":{"kind":"wake","at":3600,"terms":[["Resist Knockout",50],["Tranquilizer aftermath",-10],["level",-40],["tries",10]],"number":1},"die":0,"success":true},{"type":"Became","condition":"awake"}],"character":3,"name":"Scout"},{"at":3600,"character":1,"name":"Fred","owner":1456074443980800018,"ask":{"token":1122027134086994356,"roll":{"kind":"poison","at":3600,"terms":[["Resist Poison",80],["drift",10],["First Effect",-30],["failures felt",-10],["Snake Bite penalty",-20]],"poison":"Snake Bite","number":2,"out_of":20},"remind_at":25200000}}],"nonce":23956672628662673,"message":1456074443980800049,"id":7}' AS BLOB));
CREATE TABLE refusals (
    address INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    gone INTEGER NOT NULL,
    tries INTEGER NOT NULL
);
CREATE INDEX campaigns_by_wake ON campaigns (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX characters_by_campaign ON characters (campaign);
CREATE INDEX history_by_action ON history (campaign, action);
CREATE INDEX outbox_by_address ON outbox (address) WHERE pending;
CREATE INDEX outbox_by_campaign ON outbox (campaign);
CREATE INDEX refusals_by_guild ON refusals (guild);
CREATE INDEX drafts_by_campaign ON drafts (campaign);
CREATE INDEX drafts_by_expiry ON drafts (expires_at);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('campaigns',1);
INSERT INTO "sqlite_sequence" VALUES('outbox',8);
INSERT INTO "sqlite_sequence" VALUES('characters',3);
COMMIT;
PRAGMA user_version = 1;
PRAGMA application_id = 1296651336;

package io.github.sessiontimer.sample.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.http.HttpStatus.BAD_REQUEST;
import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.NOT_FOUND;

import io.github.sessiontimer.sample.chat.Chat;
import io.github.sessiontimer.sample.chat.ChatService;
import io.github.sessiontimer.sample.chat.Priority;
import io.github.sessiontimer.sample.chat.Tenants;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping(path = "/api/sessions/{id}", produces = MediaType.APPLICATION_JSON_VALUE)
class ChatController {

    /** The timers' own limit. It is checked here, or the message would be stored before they refuse its id. */
    private static final int MAX_ID_BYTES = 512;

    private final ChatService chats;
    private final Tenants tenants;
    private final Clock clock;

    ChatController(ChatService chats, Tenants tenants, Clock clock) {
        this.chats = chats;
        this.tenants = tenants;
        this.clock = clock;
    }

    @GetMapping
    ChatView get(@PathVariable String id) {
        return view(id, existing(id));
    }

    @PostMapping("/messages")
    ChatView post(@PathVariable String id, @RequestBody NewMessage message) {
        String tenant = message.validTenant(tenants.tenants().keySet());
        return view(
                id, chats.post(validId(id), tenant, message.validSender(), message.validText(), message.validKey()));
    }

    @PutMapping("/hold")
    ChatView hold(@PathVariable String id, @RequestParam(required = false) @Nullable Long revision) {
        existing(id);
        Chat chat = chats.hold(id, true, revision);
        if (chat.state() == Chat.State.CLOSED) {
            throw new ResponseStatusException(CONFLICT, "A closed chat cannot be put on hold. A message reopens it.");
        }
        return viewIf(chat.onHold(), id, chat);
    }

    @DeleteMapping("/hold")
    ChatView resume(@PathVariable String id, @RequestParam(required = false) @Nullable Long revision) {
        existing(id);
        Chat chat = chats.hold(id, false, revision);
        return viewIf(!chat.onHold(), id, chat);
    }

    @PutMapping("/priority/{name}")
    ChatView prioritize(
            @PathVariable String id,
            @PathVariable String name,
            @RequestParam(required = false) @Nullable Long revision) {
        Priority priority = switch (name) {
            case "normal" -> Priority.NORMAL;
            case "urgent" -> Priority.URGENT;
            default -> throw new ResponseStatusException(BAD_REQUEST, "The priority must be normal or urgent.");
        };
        existing(id);
        Chat chat = chats.prioritize(id, priority, revision);
        if (chat.state() == Chat.State.CLOSED) {
            throw new ResponseStatusException(CONFLICT, "A closed chat keeps its priority. A message reopens it.");
        }
        return viewIf(chat.priority() == priority, id, chat);
    }

    /** A repeat whose first try got through names an old revision too, but finds the chat as it has asked. */
    private ChatView viewIf(boolean asAsked, String id, Chat chat) {
        if (!asAsked) {
            throw new ResponseStatusException(CONFLICT, "The chat has changed meanwhile. Look at it, and try again.");
        }
        return view(id, chat);
    }

    private ChatView view(String id, Chat chat) {
        return ChatView.of(id, chat, chats.timersOf(id), tenants.resolve(chat.tenant()), clock.instant());
    }

    private Chat existing(String id) {
        return chats.find(validId(id))
                .orElseThrow(() -> new ResponseStatusException(NOT_FOUND, "No chat has this id. A message opens it."));
    }

    private static String validId(String id) {
        if (id.getBytes(UTF_8).length > MAX_ID_BYTES) {
            throw new ResponseStatusException(BAD_REQUEST, "The id must be at most " + MAX_ID_BYTES + " bytes long.");
        }
        return id;
    }
}

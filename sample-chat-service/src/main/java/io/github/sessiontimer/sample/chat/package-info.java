/** Chats and their timers. Begin at {@link io.github.sessiontimer.sample.chat.ChatService}. */
@NullMarked
package io.github.sessiontimer.sample.chat;

import org.jspecify.annotations.NullMarked;

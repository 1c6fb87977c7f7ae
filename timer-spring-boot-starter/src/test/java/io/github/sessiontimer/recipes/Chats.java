package io.github.sessiontimer.recipes;

interface Chats {
    void say(String chatId, String text);

    void close(String chatId);

    void flagSlowAgent(String chatId);
}

import "./chat/chat";

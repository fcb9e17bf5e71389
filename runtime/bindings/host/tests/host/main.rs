mod actions;
mod callbacks;
mod game;
mod project;
mod saves;

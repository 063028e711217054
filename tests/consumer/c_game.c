// A C99 game whose logic is a Lua script, with Lua's allocations counted. It plays until Escape.
#include <perfring/sdl.h>

#include <SDL.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <stdio.h>
#include <stdlib.h>

static const char* const SCRIPT = "function update(frame)\n"
                                  "  local span = span_begin('quest' .. 7)\n"
                                  "  if frame % 100 == 60 then\n"
                                  "    log = {}\n"
                                  "    for line = 1, 400000 do log[line % 5000] = {line} end\n"
                                  "  end\n"
                                  "  span_end(span)\n"
                                  "end\n";

static int span_begin(lua_State* lua) {
    lua_pushinteger(lua, (lua_Integer)perfring_begin(luaL_checkstring(lua, 1)));
    return 1;
}

static int span_end(lua_State* lua) {
    perfring_end((perfring_span)luaL_checkinteger(lua, 1));
    return 0;
}

static void* allocate(void* user, void* block, size_t old_size, size_t size) {
    (void)user;
    perfring_track_free(block);
    if (size == 0) {
        free(block);
        return NULL;
    }
    void* const moved = realloc(block, size);
    if (moved == NULL) {
        perfring_track_allocation(block, old_size);
        return NULL;
    }
    perfring_track_allocation(moved, size);
    return moved;
}

static void print_hitch(void* user, const perfring_hitch* hitch) {
    fprintf(user, "%s: %s\n", hitch->suspect, hitch->text);
    fflush(user);
}

int main(void) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* const window = SDL_CreateWindow("game", 0, 0, 1280, 720, 0);
    SDL_Renderer* const renderer = SDL_CreateRenderer(window, -1, 0);
    const perfring_config config = {.size = sizeof config, .budget_ms = 16.67};
    perfring_profiler* const profiler = perfring_create(&config);
    perfring_sdl* const overlay = perfring_sdl_create(profiler, window, NULL);
    perfring_on_hitch(profiler, print_hitch, stdout);

    lua_State* const lua = lua_newstate(allocate, NULL);
    lua_register(lua, "span_begin", span_begin);
    lua_register(lua, "span_end", span_end);
    bool running = luaL_dostring(lua, SCRIPT) == LUA_OK;
    for (int frame = 0; running; ++frame) {
        perfring_begin_frame(profiler);
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (!perfring_sdl_handle(overlay, &event) && event.type == SDL_KEYDOWN) {
                running = event.key.keysym.sym != SDLK_ESCAPE;
            }
        }
        const perfring_span update = perfring_begin_kind(PERFRING_KIND_PHASE, "update");
        lua_getglobal(lua, "update");
        lua_pushinteger(lua, frame);
        lua_call(lua, 1, 0);
        perfring_end(update);

        SDL_SetRenderDrawColor(renderer, 70, 130, 180, 255);
        SDL_RenderClear(renderer);
        perfring_sdl_draw(overlay);
        const perfring_span present = perfring_begin_kind(PERFRING_KIND_WAIT, "present");
        SDL_RenderPresent(renderer);
        SDL_Delay(8);
        perfring_end(present);
        perfring_end_frame(profiler);
    }
    lua_close(lua);
    perfring_sdl_destroy(overlay);
    perfring_destroy(profiler);
    SDL_Quit();
    return 0;
}

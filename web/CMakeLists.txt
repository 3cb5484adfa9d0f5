# bunshin.wasm and bunshin.mjs: all of <bunshin/c.h>, for a page, a worker or Node.
add_executable(bunshin_module)
set_target_properties(bunshin_module PROPERTIES OUTPUT_NAME bunshin SUFFIX .mjs)
target_link_libraries(bunshin_module PRIVATE bunshin::c)
target_link_options(bunshin_module PRIVATE --no-entry -sEXPORT_ES6 -sENVIRONMENT=web,worker,node -sFORCE_FILESYSTEM
                    -sEXPORTED_FUNCTIONS=_malloc,_free
                    -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,UTF8ToString,stackAlloc,stackRestore,stackSave,stringToUTF8OnStack)

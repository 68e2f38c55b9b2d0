# Read by cpack for each kind of package.

set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
if(CPACK_GENERATOR STREQUAL "TGZ")
    set(CPACK_INSTALL_CMAKE_PROJECTS "")
    foreach(component static library manual)
        list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_THRONG_BUILD} throng ${component} /)
    endforeach()
endif()
